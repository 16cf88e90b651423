package grotto.synthesis.gadget;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.synthesis.gadget.Numbers.choose;

import grotto.api.circuit.Bit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import java.util.ArrayList;
import java.util.List;

/** Merkle paths inside a circuit. The caller constrains the computed root. */
public final class Merkle {
  private Merkle() {}

  /**
   * The wires that {@link #follow} computes.
   *
   * @param root the computed root
   * @param index the leaf's index, least significant bit first
   */
  public record ComputedPath(Variable root, List<Bit> index) {}

  /**
   * Computes the root from {@code leaf} and {@code path}, with its index and siblings as private
   * wires.
   */
  public static ComputedPath follow(
      ConstraintSystem cs, NodeHash hash, Variable leaf, MerklePath path) {
    List<Bit> index = new ArrayList<>();
    Variable node = leaf;
    for (List<Element> level : path.siblings()) {
      List<Bit> position =
          Bits.secret(cs, path.index() >>> index.size(), MerklePath.indexBits(level));
      index.addAll(position);
      node = hash.hash(cs, insert(cs, node, position, Numbers.secret(cs, level)));
    }
    return new ComputedPath(node, index);
  }

  /** Computes the root from {@code leaf} and a path of existing wires. */
  public static Variable root(
      ConstraintSystem cs,
      NodeHash hash,
      Variable leaf,
      List<Bit> index,
      List<List<Variable>> siblings) {
    int depth = MerklePath.depth(siblings);
    checkArgument(index.size() == depth, "index has %s bits, expected %s", index.size(), depth);
    Variable node = leaf;
    int bitOffset = 0;
    for (List<Variable> level : siblings) {
      List<Bit> position = index.subList(bitOffset, bitOffset + MerklePath.indexBits(level));
      bitOffset += position.size();
      node = hash.hash(cs, insert(cs, node, position, level));
    }
    return node;
  }

  /** Inserts {@code node} among its siblings, in 2, 8 or 22 constraints. */
  private static List<Variable> insert(
      ConstraintSystem cs, Variable node, List<Bit> position, List<Variable> siblings) {
    if (position.size() == 1) {
      Variable sibling = siblings.getFirst();
      Bit right = position.getFirst();
      return List.of(choose(cs, right, sibling, node), choose(cs, right, node, sibling));
    }
    QuaternaryIndex lowIndex = QuaternaryIndex.of(cs, position.get(0), position.get(1));
    List<Variable> children = new ArrayList<>(siblings.size() + 1);
    for (int slot = 0; slot <= siblings.size(); slot++) {
      int half = slot & 4;
      Variable child = lowIndex.selectChild(cs, slot & 3, node, siblings.subList(half, half + 3));
      if (position.size() == 3) {
        Bit upper = position.get(2);
        child =
            half == 0
                ? choose(cs, upper, siblings.get(slot), child)
                : choose(cs, upper, child, siblings.get(slot - 1));
      }
      children.add(child);
    }
    return children;
  }

  /** A position among four children: its two bits, and whether it is the first or the last. */
  private record QuaternaryIndex(Bit low, Bit high, Bit first, Bit last) {
    static QuaternaryIndex of(ConstraintSystem cs, Bit low, Bit high) {
      return new QuaternaryIndex(
          low, high, Gates.and(cs, low.not(), high.not()), Gates.and(cs, low, high));
    }

    Variable selectChild(ConstraintSystem cs, int slot, Variable node, List<Variable> others) {
      return switch (slot) {
        case 0 -> choose(cs, first, node, others.get(0));
        case 1 -> choose(cs, high, others.get(1), choose(cs, low, node, others.get(0)));
        case 2 -> choose(cs, high, choose(cs, low, others.get(2), node), others.get(1));
        default -> choose(cs, last, node, others.get(2));
      };
    }
  }
}
