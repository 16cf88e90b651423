package grotto.filecoin.sample;

import static grotto.filecoin.ProofRequest.NONE;
import static grotto.filecoin.internal.circuit.Hashes.TREE;

import grotto.api.field.Element;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.chain.Nodes;
import grotto.filecoin.chain.PostChallenges;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.vanilla.MerkleProof;
import grotto.filecoin.vanilla.SectorProof;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A PoSt's challenges do not depend on the sectors, so each tree is built around its own. */
final class PostSample {
  private PostSample() {}

  /** Makes a request with as many sectors as fit, but no more than {@code limit}. */
  static ProofRequest request(
      RegisteredProof proof, int partition, int limit, SplittableRandom random) {
    PostChallenges challenges = new PostChallenges(proof, Nodes.random(random), partition);
    long[] seeds = random.longs(Math.min(limit, challenges.capacity())).toArray();
    List<ByteBuffer> sectors =
        IntStream.range(0, seeds.length)
            .parallel()
            .mapToObj(i -> sector(challenges, i, new SplittableRandom(seeds[i])).encode())
            .toList();
    return new ProofRequest(
        proof.kind(),
        proof.size().bytes(),
        proof.number(),
        NONE,
        sectors,
        0,
        Samples.MINER,
        ByteBuffer.wrap(challenges.randomness().toBytes()),
        partition,
        NONE,
        NONE,
        NONE);
  }

  private static SectorProof sector(PostChallenges challenges, int index, SplittableRandom random) {
    long number = Samples.SECTOR + index;
    List<Long> nodes = challenges.deriveNodes(number, index);
    Map<Long, Element> leaves = new HashMap<>();
    nodes.forEach(node -> leaves.put(node, Nodes.random(random)));
    SampleTree tree =
        SampleTree.sparse(challenges.proof().size().treeArities(), TREE, leaves, random);
    Element commC = Nodes.random(random);
    List<MerkleProof> openings = nodes.stream().map(tree::proof).toList();
    Element commR = TREE.hash(List.of(commC, tree.root()));
    return new SectorProof(number, commR, openings, commC, tree.root());
  }
}
