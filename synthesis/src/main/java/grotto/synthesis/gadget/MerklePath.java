package grotto.synthesis.gadget;

import static com.google.common.base.Preconditions.checkArgument;

import grotto.api.field.Element;
import java.util.ArrayList;
import java.util.List;

/**
 * The authentication path of a leaf in a Merkle tree. {@link Merkle} evaluates it inside a circuit.
 *
 * @param index the leaf's index in the whole tree
 * @param siblings for each level from the leaves up, the 1, 3 or 7 other children, left to right
 */
public record MerklePath(long index, List<List<Element>> siblings) {
  /** Checks that the levels are of arity 2, 4 or 8 and that the index lies in the tree. */
  public MerklePath {
    siblings = siblings.stream().map(List::copyOf).toList();
    int depth = depth(siblings);
    checkArgument(depth < Long.SIZE, "depth must be less than 64: %s", depth);
    checkArgument(index >>> depth == 0, "index must be in [0, 2^%s): %s", depth, index);
  }

  /** The base-2 logarithm of the number of leaves. */
  public int depth() {
    return depth(siblings);
  }

  /** The number of children at each level, from the leaves up. */
  public List<Integer> arities() {
    return siblings.stream().map(level -> level.size() + 1).toList();
  }

  /** Computes the root from {@code leaf} and this path. */
  public Element root(Element leaf, NodeHash hash) {
    return roots(List.of(leaf), List.of(this), hash).getFirst();
  }

  /** Computes the root from each leaf and its path. The paths must have the same arities. */
  public static List<Element> roots(List<Element> leaves, List<MerklePath> paths, NodeHash hash) {
    checkArgument(
        leaves.size() == paths.size(),
        "leaves has %s elements, but paths has %s",
        leaves.size(),
        paths.size());
    int levels = paths.isEmpty() ? 0 : paths.getFirst().siblings.size();
    checkArgument(
        paths.stream().allMatch(p -> p.siblings.size() == levels),
        "paths must all have %s levels, like the first",
        levels);
    List<Element> nodes = leaves;
    int bitOffset = 0;
    for (int level = 0; level < levels; level++) {
      List<List<Element>> hashInputs = new ArrayList<>(paths.size());
      for (MerklePath path : paths) {
        List<Element> children = new ArrayList<>(path.siblings.get(level));
        children.add(
            (int) (path.index >>> bitOffset & children.size()), nodes.get(hashInputs.size()));
        hashInputs.add(children);
      }
      nodes = hash.hashAll(hashInputs);
      bitOffset += indexBits(paths.getFirst().siblings.get(level));
    }
    return nodes;
  }

  /** Omits the index and the siblings, which may be secret. */
  @Override
  public String toString() {
    return "MerklePath[arities=" + arities() + "]";
  }

  static int depth(List<? extends List<?>> siblings) {
    int depth = 0;
    for (List<?> level : siblings) {
      depth += indexBits(level);
    }
    return depth;
  }

  /** Returns the number of index bits of a level with these siblings. */
  static int indexBits(List<?> siblings) {
    int count = siblings.size();
    checkArgument(
        count == 1 || count == 3 || count == 7,
        "siblings must have 1, 3 or 7 elements per level: %s",
        count);
    return Integer.bitCount(count);
  }
}
