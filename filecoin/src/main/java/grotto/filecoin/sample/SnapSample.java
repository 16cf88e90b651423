package grotto.filecoin.sample;

import static grotto.filecoin.ProofRequest.NONE;
import static grotto.filecoin.internal.circuit.Hashes.DATA;
import static grotto.filecoin.internal.circuit.Hashes.TREE;

import grotto.api.field.Element;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.chain.Nodes;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.chain.Update;
import grotto.filecoin.circuit.SectorSize;
import grotto.filecoin.vanilla.UpdateProof;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/**
 * SnapDeals derives its challenges from the new replica's root, so the trees must be complete. They
 * are cheap because each region of the sector repeats eight nodes.
 */
final class SnapSample {
  private static final int PERIOD_BITS = 3;

  /** Enough regions that none spans two values of rho, or two apex leaves. */
  private static final int REGION_COUNT_BITS = 11;

  private SnapSample() {}

  static ProofRequest request(RegisteredProof proof, RandomGenerator random) {
    SectorSize size = proof.size();
    long region = 1L << Math.max(PERIOD_BITS, size.depth() - REGION_COUNT_BITS);
    long mask = -region | ((1 << PERIOD_BITS) - 1);
    Map<Long, Element> oldLeaves = new HashMap<>();
    Map<Long, Element> dataLeaves = new HashMap<>();
    for (long start = 0; start < size.nodes(); start += region) {
      for (long node = start; node < start + (1 << PERIOD_BITS); node++) {
        oldLeaves.put(node, Nodes.random(random));
        dataLeaves.put(node, Nodes.random(random));
      }
    }
    SampleTree oldReplica = SampleTree.periodic(size.treeArities(), TREE, oldLeaves, mask);
    SampleTree data = SampleTree.periodic(size.dataArities(), DATA, dataLeaves, mask);
    Element commC = Nodes.random(random);
    Element commROld = TREE.hash(List.of(commC, oldReplica.root()));

    Update update = new Update(size, commROld, data.root());
    Map<Long, Element> rhos = new HashMap<>();
    Map<Long, Element> newLeaves = new HashMap<>(oldLeaves);
    newLeaves.replaceAll(
        (node, old) ->
            old.add(
                data.node(0, node).multiply(rhos.computeIfAbsent(node & -region, update::rho))));
    SampleTree newReplica = SampleTree.periodic(size.treeArities(), TREE, newLeaves, mask);
    Element commRNew = TREE.hash(List.of(commC, newReplica.root()));

    List<ByteBuffer> partitions = new ArrayList<>();
    for (int k = 0; k < size.snapPartitions(); k++) {
      List<Element> apex =
          LongStream.range((long) k * size.apexLeaves(), (k + 1L) * size.apexLeaves())
              .mapToObj(index -> data.node(update.apexHeight(), index))
              .toList();
      List<UpdateProof.Challenge> challenges =
          update.challenges(commRNew, k).stream()
              .map(
                  n ->
                      new UpdateProof.Challenge(
                          oldReplica.proof(n), data.proof(n), newReplica.proof(n)))
              .toList();
      partitions.add(new UpdateProof(commC, apex, challenges).encode());
    }
    return new ProofRequest(
        proof.kind(),
        size.bytes(),
        proof.number(),
        NONE,
        partitions,
        Samples.SECTOR,
        Samples.MINER,
        NONE,
        0,
        ByteBuffer.wrap(commROld.toBytes()),
        ByteBuffer.wrap(commRNew.toBytes()),
        ByteBuffer.wrap(data.root().toBytes()));
  }
}
