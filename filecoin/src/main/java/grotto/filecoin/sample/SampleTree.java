package grotto.filecoin.sample;

import com.google.common.collect.Lists;
import grotto.api.field.Element;
import grotto.filecoin.chain.Nodes;
import grotto.filecoin.internal.circuit.Opening;
import grotto.filecoin.vanilla.MerkleProof;
import grotto.synthesis.gadget.MerklePath;
import grotto.synthesis.gadget.NodeHash;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/** A Merkle tree of which only the paths of some leaves are ever hashed. */
final class SampleTree {
  private static final int NODES_PER_TASK = 64;

  private final List<Integer> arities;
  private final long leafMask;

  /** For each level from the leaves to the root, the nodes on those paths and their siblings. */
  private final List<Map<Long, Element>> levels = new ArrayList<>();

  /** {@code filler} generates a missing node from its level and its index. */
  private SampleTree(
      List<Integer> arities,
      NodeHash hash,
      Map<Long, Element> leaves,
      long leafMask,
      BiFunction<Map<Long, Element>, Long, Element> filler) {
    this.arities = arities;
    this.leafMask = leafMask;
    levels.add(new HashMap<>(leaves));
    for (int arity : arities) {
      int height = levels.size() - 1;
      Map<Long, Element> level = levels.getLast();
      List<Long> parents = level.keySet().stream().map(i -> i / arity).distinct().sorted().toList();
      for (long parent : parents) {
        for (long i = parent * arity; i < (parent + 1) * arity; i++) {
          if (!level.containsKey(i)) {
            level.put(i, filler.apply(level, i));
          }
        }
      }
      List<Element> hashes =
          hashAll(hash, parents.stream().map(parent -> children(height, parent)).toList());
      levels.add(new HashMap<>());
      for (int i = 0; i < parents.size(); i++) {
        levels.getLast().put(parents.get(i), hashes.get(i));
      }
    }
  }

  /** A tree that can open only these leaves. The roots of all other subtrees are random. */
  static SampleTree sparse(
      List<Integer> arities, NodeHash hash, Map<Long, Element> leaves, RandomGenerator random) {
    return new SampleTree(arities, hash, leaves, -1, (_, _) -> Nodes.random(random));
  }

  /**
   * A complete tree that can open any leaf. Leaf i is {@code leaves.get(i & mask)}, and the mask's
   * zeros are one run of bits, so a subtree that is not given equals the one on its left.
   */
  static SampleTree periodic(
      List<Integer> arities, NodeHash hash, Map<Long, Element> leaves, long mask) {
    return new SampleTree(arities, hash, leaves, mask, (level, i) -> node(level, i - 1));
  }

  /** Hashes on all threads, in chunks that are large enough to fill the SIMD lanes. */
  static List<Element> hashAll(NodeHash hash, List<List<Element>> nodes) {
    return Lists.partition(nodes, NODES_PER_TASK).parallelStream()
        .flatMap(chunk -> hash.hashAll(chunk).stream())
        .toList();
  }

  Element root() {
    return node(arities.size(), 0);
  }

  Element node(int height, long index) {
    return node(levels.get(height), index);
  }

  MerkleProof proof(long leaf) {
    List<List<Element>> siblings = new ArrayList<>();
    long index = leaf & leafMask;
    for (int arity : arities) {
      List<Element> level = new ArrayList<>(children(siblings.size(), index / arity));
      level.remove((int) (index % arity));
      siblings.add(level);
      index /= arity;
    }
    Opening opening = new Opening(node(0, leaf & leafMask), new MerklePath(leaf, siblings));
    return MerkleProof.of(root(), opening);
  }

  private List<Element> children(int height, long parent) {
    int arity = arities.get(height);
    return LongStream.range(parent * arity, (parent + 1) * arity)
        .mapToObj(index -> node(height, index))
        .toList();
  }

  private static Element node(Map<Long, Element> level, long index) {
    return Objects.requireNonNull(level.get(index));
  }
}
