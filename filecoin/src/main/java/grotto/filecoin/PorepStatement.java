package grotto.filecoin;

import static grotto.filecoin.Checks.require;
import static grotto.filecoin.Checks.requireCount;
import static grotto.filecoin.Checks.requireOpening;
import static grotto.filecoin.internal.circuit.Hashes.DATA;
import static grotto.filecoin.internal.circuit.Hashes.TREE;

import com.google.common.collect.Iterables;
import grotto.api.field.Element;
import grotto.filecoin.chain.Labels;
import grotto.filecoin.chain.ParentGraph;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.chain.Seal;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.SectorSize;
import grotto.filecoin.internal.circuit.Opening;
import grotto.filecoin.internal.circuit.PorepCircuit;
import grotto.filecoin.internal.circuit.PorepCircuit.Challenge;
import grotto.filecoin.internal.circuit.PorepCircuit.Column;
import grotto.filecoin.vanilla.CommitEnvelope;
import grotto.filecoin.vanilla.CommitHeader;
import grotto.filecoin.vanilla.CommitOutput;
import grotto.synthesis.gadget.MerklePath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A proof of replication, from a C1 output. */
final class PorepStatement extends FilecoinStatement {
  /** A request's proof type and sector number, checked against those of its C1 output. */
  private record SectorId(RegisteredProof proof, long number) {
    static SectorId resolve(ProofRequest request, CommitEnvelope envelope, String proofName) {
      RegisteredProof proof = RegisteredProof.ofSealName(proofName);
      require(
          request.registeredProof() == 0 || request.registeredProof() == proof.number(),
          "the request is for registered proof %s, but its C1 output is for %d (%s)"
              .formatted(
                  Long.toUnsignedString(request.registeredProof()), proof.number(), proofName));
      Checks.requireSectorSize(request.sectorSize(), proof);
      Checks.requireSectorSize(envelope.sectorSize(), proof);
      long number = request.sectorNumber() == 0 ? envelope.sector() : request.sectorNumber();
      Checks.requireChainNumber("sector_number", number);
      Checks.requireChainNumber("miner_id", request.minerId());
      return new SectorId(proof, number);
    }
  }

  private final VerifyInfo verifyInfo;
  private final Seal seal;
  private final SectorSize size;
  private final long sector;
  private final Element statedReplicaId;
  private final Element commC;
  private final Element commRLast;

  /** The challenges of all partitions, in order. */
  private final List<Challenge> challenges;

  PorepStatement(ProofRequest request) {
    CommitEnvelope envelope = readEnvelope(request);
    CommitOutput c1 = envelope.readOutput(CommitOutput.class);
    SectorId id = SectorId.resolve(request, envelope, c1.registeredProof());
    RegisteredProof proof = id.proof();
    size = proof.size();
    sector = id.number();
    statedReplicaId = c1.replicaId();
    Element replicaId =
        request.minerId() == 0
            ? statedReplicaId
            : Seal.replicaId(proof, request.minerId(), sector, c1.ticket(), c1.commD());
    seal = new Seal(proof, replicaId, c1.commD(), c1.commR(), c1.seed());
    verifyInfo = VerifyInfo.ofSeal(seal, request.minerId(), sector);

    List<CommitOutput.Challenge> proofs = flattenChallenges(c1, seal);
    commC = proofs.getFirst().columns().own().proof().root();
    commRLast = proofs.getFirst().replica().root();
    challenges =
        Checks.mapIndices(proofs.size(), this::describeChallenge, i -> decode(proofs.get(i), size));
  }

  static VerifyInfo readVerifyInfo(ProofRequest request) {
    CommitEnvelope envelope = readEnvelope(request);
    CommitHeader c1 = envelope.readOutput(CommitHeader.class);
    SectorId id = SectorId.resolve(request, envelope, c1.registeredProof());
    require(
        request.minerId() != 0,
        "the miner id is missing, and the chain derives the replica id from it; set --miner or minerId");
    return VerifyInfo.ofSeal(
        id.proof().number(),
        request.minerId(),
        id.number(),
        c1.commR().toBytes(),
        c1.commD().toBytes(),
        c1.ticket().asBytes(),
        c1.seed().asBytes());
  }

  private static CommitEnvelope readEnvelope(ProofRequest request) {
    require(request.vanillaProof().hasRemaining(), "a PoRep request needs a vanilla_proof");
    return CommitEnvelope.read(request.vanillaProof());
  }

  @Override
  public CircuitId circuitId() {
    return seal.proof().circuit();
  }

  @Override
  public VerifyInfo verifyInfo() {
    return verifyInfo;
  }

  @Override
  public PorepCircuit partition(int partition) {
    int count = size.porepChallenges();
    List<Challenge> selected = challenges.subList(partition * count, (partition + 1) * count);
    return new PorepCircuit(
        seal.replicaId(), seal.commD(), seal.commR(), commC, commRLast, selected);
  }

  @Override
  public void checkOpenings() {
    Checks.withErrorContext(
        () -> Checks.describeSector(sector),
        () -> {
          require(
              statedReplicaId.equals(seal.replicaId()),
              "replica_id is not derived from this miner, this sector, the ticket and comm_d");
          require(
              seal.proof().isNonInteractive()
                  || !Arrays.equals(seal.seed().asBytes(), new byte[SectorSize.NODE_BYTES]),
              "seed is all zeros, so the C1 output was made before the chain drew it");
          Checks.requireCommR("comm_r", seal.commR(), commC, commRLast);
        });
    ParentGraph graph = new ParentGraph(seal.proof());
    List<Long> nodes = seal.deriveAllChallenges();
    Checks.forEachIndex(
        nodes.size(), this::describeChallenge, i -> check(challenges.get(i), nodes.get(i), graph));
  }

  private void check(Challenge challenge, long node, ParentGraph graph) {
    requireOpening("the data path", challenge.data(), node, DATA, seal.commD());
    List<Long> parents = graph.parents(node);
    List<Element> roots = Column.roots(challenge.parents(), TREE);
    for (int i = 0; i < parents.size(); i++) {
      MerklePath path = challenge.parents().get(i).path();
      Checks.requirePath("the column of parent " + i, path, parents.get(i), roots.get(i), commC);
    }
    List<List<Element>> columns = challenge.parents().stream().map(Column::labels).toList();
    List<Element> labels =
        IntStream.rangeClosed(1, size.layers())
            .mapToObj(layer -> Labels.label(seal.replicaId(), layer, node, columns))
            .toList();
    Opening column = new Opening(TREE.hash(labels), challenge.columnPath());
    requireOpening("the column of the node's labels", column, node, TREE, commC);
    Opening sealed =
        new Opening(labels.getLast().add(challenge.data().leaf()), challenge.replicaPath());
    requireOpening("the replica path", sealed, node, TREE, commRLast);
  }

  private String describeChallenge(int challenge) {
    return Checks.describeSector(sector) + ": challenge " + challenge;
  }

  private static List<CommitOutput.Challenge> flattenChallenges(CommitOutput c1, Seal seal) {
    SectorSize size = seal.proof().size();
    require(c1.partitions().size() == 1, "vanilla_proofs must have exactly one key");
    List<List<CommitOutput.Challenge>> partitions =
        Iterables.getOnlyElement(c1.partitions().values());
    requireCount("partitions", partitions, seal.partitionCount());
    partitions.forEach(p -> requireCount("challenges in a partition", p, size.porepChallenges()));
    return partitions.stream().flatMap(List::stream).toList();
  }

  private static Challenge decode(CommitOutput.Challenge proof, SectorSize size) {
    CommitOutput.Columns columns = proof.columns();
    requireCount("DRG parents", columns.drgParents(), PorepCircuit.DRG_PARENTS);
    requireCount("expander parents", columns.expanderParents(), PorepCircuit.EXPANDER_PARENTS);
    List<Integer> arities = size.treeArities();
    List<Column> parents = new ArrayList<>();
    for (var parent : Iterables.concat(columns.drgParents(), columns.expanderParents())) {
      requireCount("labels in a column", parent.column().labels(), size.layers());
      parents.add(new Column(parent.column().labels(), parent.proof().opening(arities).path()));
    }
    Opening data = proof.data().opening(size.dataArities());
    return new Challenge(
        data.path().index(),
        data,
        parents,
        proof.replica().opening(arities).path(),
        columns.own().proof().opening(arities).path());
  }
}
