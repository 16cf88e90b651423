package grotto.filecoin.internal.circuit;

import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.Merkle;
import grotto.synthesis.gadget.MerklePath;
import grotto.synthesis.gadget.NodeHash;
import java.util.Collections;
import java.util.List;

/** A leaf and its path to the root of a tree. */
public record Opening(Element leaf, MerklePath path) {
  /** Computes the root from the leaf and its path. */
  public Element root(NodeHash hash) {
    return path.root(leaf, hash);
  }

  /** Returns the root of each opening in trees of one shape, faster than one by one. */
  public static List<Element> roots(List<Opening> openings, NodeHash hash) {
    return MerklePath.roots(
        openings.stream().map(Opening::leaf).toList(),
        openings.stream().map(Opening::path).toList(),
        hash);
  }

  /** Returns an opening of zeros in a tree with these arities. */
  static Opening blank(List<Integer> arities) {
    Element zero = Hashes.FIELD.zero();
    List<List<Element>> siblings =
        arities.stream().map(arity -> Collections.nCopies(arity - 1, zero)).toList();
    return new Opening(zero, new MerklePath(0, siblings));
  }

  /** Enforces that {@code leaf} and {@code path} hash to {@code root}. The index is public. */
  static void enforce(
      ConstraintSystem cs, NodeHash hash, Variable leaf, MerklePath path, Variable root) {
    Merkle.ComputedPath computed = Merkle.follow(cs, hash, leaf, path);
    Bits.publish(cs, computed.index());
    cs.enforceEqual(computed.root(), root);
  }
}
