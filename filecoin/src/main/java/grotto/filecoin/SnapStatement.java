package grotto.filecoin;

import static grotto.filecoin.Checks.require;
import static grotto.filecoin.Checks.requireCount;
import static grotto.filecoin.Checks.requireOpening;
import static grotto.filecoin.internal.circuit.Hashes.DATA;
import static grotto.filecoin.internal.circuit.Hashes.TREE;

import com.google.common.collect.Lists;
import grotto.api.field.Element;
import grotto.filecoin.chain.Nodes;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.chain.Update;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.SectorSize;
import grotto.filecoin.internal.circuit.Opening;
import grotto.filecoin.internal.circuit.SnapCircuit;
import grotto.filecoin.internal.circuit.SnapCircuit.Challenge;
import grotto.filecoin.vanilla.UpdateProof;
import grotto.synthesis.gadget.MerklePath;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A SnapDeals update of one sector. */
final class SnapStatement extends FilecoinStatement {
  private final VerifyInfo verifyInfo;
  private final RegisteredProof proof;
  private final long sector;
  private final Element commROld;
  private final Element commDNew;
  private final Element commRNew;
  private final List<SnapCircuit> partitions;

  SnapStatement(ProofRequest request) {
    verifyInfo = readVerifyInfo(request);
    proof = new RegisteredProof(request.kind(), request.registeredProof());
    sector = request.sectorNumber();
    commROld = Nodes.read("comm_r_old", request.commROld());
    commDNew = Nodes.read("comm_d_new", request.commDNew());
    commRNew = Nodes.read("comm_r_new", request.commRNew());
    List<ByteBuffer> encoded = request.vanillaProofs();
    requireCount("vanilla proofs, one per partition", encoded, proof.size().snapPartitions());
    partitions =
        Checks.mapIndices(
            encoded.size(),
            this::describePartition,
            k -> decode(k, UpdateProof.read(encoded.get(k))));
  }

  static VerifyInfo readVerifyInfo(ProofRequest request) {
    Checks.requireSectorSize(
        request.sectorSize(), new RegisteredProof(request.kind(), request.registeredProof()));
    return VerifyInfo.ofUpdate(
        request.registeredProof(),
        Nodes.copyBytes(request.commROld()),
        Nodes.copyBytes(request.commRNew()),
        Nodes.copyBytes(request.commDNew()));
  }

  @Override
  public CircuitId circuitId() {
    return proof.circuit();
  }

  @Override
  public VerifyInfo verifyInfo() {
    return verifyInfo;
  }

  @Override
  public SnapCircuit partition(int partition) {
    return partitions.get(partition);
  }

  @Override
  public void checkOpenings() {
    Update update = new Update(proof.size(), commROld, commDNew);
    Checks.forEachIndex(
        partitions.size(), this::describePartition, k -> check(partitions.get(k), update));
  }

  private void check(SnapCircuit partition, Update update) {
    Checks.requireCommR("comm_r_old", commROld, partition.commC(), partition.rootROld());
    Checks.requireCommR("comm_r_new", commRNew, partition.commC(), partition.rootRNew());
    List<Long> nodes = update.challenges(commRNew, partition.partition());
    Checks.forEachChallenge(
        nodes.size(), i -> check(partition, partition.challenges().get(i), nodes.get(i), update));

    List<Element> level = partition.apexLeaves();
    while (level.size() > 1) {
      level = Lists.partition(level, 2).stream().map(DATA::hash).toList();
    }
    List<List<Element>> siblings = partition.challenges().getFirst().newData().path().siblings();
    MerklePath aboveApex =
        new MerklePath(
            partition.partition(), siblings.subList(update.partitionHeight(), siblings.size()));
    require(
        aboveApex.root(level.getFirst(), DATA).equals(commDNew),
        "the apex leaves do not hash to comm_d_new");
  }

  private void check(SnapCircuit partition, Challenge challenge, long node, Update update) {
    Opening oldOpening = challenge.oldReplica();
    Opening newOpening = challenge.newReplica();
    List<Element> roots = Opening.roots(List.of(oldOpening, newOpening), TREE);
    Checks.requirePath(
        "the old replica's path", oldOpening.path(), node, roots.get(0), partition.rootROld());
    requireOpening("the data path", challenge.newData(), node, DATA, commDNew);
    Checks.requirePath(
        "the new replica's path", newOpening.path(), node, roots.get(1), partition.rootRNew());
    Element encoded =
        challenge.oldReplica().leaf().add(challenge.newData().leaf().multiply(update.rho(node)));
    require(
        encoded.equals(challenge.newReplica().leaf()),
        "the new replica's node does not encode the data's");
  }

  private SnapCircuit decode(int partition, UpdateProof update) {
    SectorSize size = proof.size();
    requireCount("apex leaves", update.apexLeaves(), size.apexLeaves());
    requireCount("challenges", update.challenges(), size.snapChallenges());
    List<Challenge> challenges = new ArrayList<>();
    Checks.forEachChallenge(
        size.snapChallenges(), i -> challenges.add(decode(update.challenges().get(i), size)));
    UpdateProof.Challenge first = update.challenges().getFirst();
    return new SnapCircuit(
        size,
        partition,
        size.snapDefaultH(),
        commROld,
        commDNew,
        commRNew,
        update.commC(),
        first.oldReplica().root(),
        first.newReplica().root(),
        update.apexLeaves(),
        challenges);
  }

  private static Challenge decode(UpdateProof.Challenge challenge, SectorSize size) {
    return new Challenge(
        challenge.oldReplica().opening(size.treeArities()),
        challenge.newData().opening(size.dataArities()),
        challenge.newReplica().opening(size.treeArities()));
  }

  private String describePartition(int partition) {
    return Checks.describeSector(sector) + ": partition " + partition;
  }
}
