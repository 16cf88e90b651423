package grotto.filecoin.internal.circuit;

import grotto.api.circuit.Bit;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.filecoin.circuit.SectorSize;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.MerklePath;
import grotto.synthesis.gadget.NodeHash;
import grotto.synthesis.gadget.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A partition of a proof of replication (stacked DRG).
 *
 * <p>The public inputs are the replica id, comm_d and comm_r, and for each challenge the node, its
 * 14 parents, and the node three more times.
 */
public record PorepCircuit(
    Element replicaId,
    Element commD,
    Element commR,
    Element commC,
    Element commRLast,
    List<Challenge> challenges)
    implements Circuit {
  /** A node's parents in its own layer. */
  public static final int DRG_PARENTS = 6;

  /** A node's parents in the layer before. */
  public static final int EXPANDER_PARENTS = 8;

  /** A label hashes its parents' labels cyclically, this many in total. */
  public static final int HASHED_PARENTS = 37;

  /** A label's message starts with one block: the replica id, the layer, the node, and zeros. */
  private static final int HEADER_BITS = 512;

  /**
   * What is opened for one challenged node.
   *
   * @param data its opening in the data tree
   * @param parents the columns of its DRG parents, then those of its expander parents
   * @param replicaPath its path in the replica tree
   * @param columnPath its path in the column tree
   */
  public record Challenge(
      long node,
      Opening data,
      List<Column> parents,
      MerklePath replicaPath,
      MerklePath columnPath) {}

  /** A node's label in every layer, and the path of their hash in the column tree. */
  public record Column(List<Element> labels, MerklePath path) {
    /** Computes the root from each column and its path. */
    public static List<Element> roots(List<Column> columns, NodeHash hash) {
      return MerklePath.roots(
          hash.hashAll(columns.stream().map(Column::labels).toList()),
          columns.stream().map(Column::path).toList(),
          hash);
    }
  }

  /** The wires that all challenges share. */
  private record Sector(List<Bit> replicaId, Variable commD, Variable commC, Variable commRLast) {}

  static PorepCircuit blank(SectorSize size) {
    Element zero = Hashes.FIELD.zero();
    MerklePath path = Opening.blank(size.treeArities()).path();
    Column column = new Column(Collections.nCopies(size.layers(), zero), path);
    List<Column> parents = Collections.nCopies(DRG_PARENTS + EXPANDER_PARENTS, column);
    Challenge challenge = new Challenge(0, Opening.blank(size.dataArities()), parents, path, path);
    return new PorepCircuit(
        zero, zero, zero, zero, zero, Collections.nCopies(size.porepChallenges(), challenge));
  }

  @Override
  public void define(ConstraintSystem cs) {
    List<Bit> id = Sha254.encode(cs, Numbers.publish(cs, cs.secret(replicaId)));
    Variable dataRoot = Numbers.publish(cs, cs.secret(commD));
    Variable commitment = Numbers.publish(cs, cs.secret(commR));
    Variable replicaRoot = cs.secret(commRLast);
    Variable columnRoot = cs.secret(commC);
    cs.enforceEqual(commitment, Hashes.TREE.hash(cs, List.of(columnRoot, replicaRoot)));
    Sector sector = new Sector(id, dataRoot, columnRoot, replicaRoot);
    cs.repeat(
        challenges.size(), (instance, i) -> defineChallenge(instance, sector, challenges.get(i)));
  }

  private static void defineChallenge(ConstraintSystem cs, Sector sector, Challenge challenge) {
    Variable data = cs.secret(challenge.data.leaf());
    Opening.enforce(cs, Hashes.DATA, data, challenge.data.path(), sector.commD);

    NodeHash hash = Hashes.TREE.precompute(cs, caching -> Column.roots(challenge.parents, caching));
    List<List<Variable>> parents = new ArrayList<>();
    for (Column parent : challenge.parents) {
      List<Variable> column = Numbers.secret(cs, parent.labels);
      Opening.enforce(cs, hash, hash.hash(cs, column), parent.path, sector.commC);
      parents.add(column);
    }

    List<Bit> node = Bits.secret(cs, challenge.node, Long.SIZE);
    Bits.publish(cs, node);
    List<Variable> labels = new ArrayList<>();
    for (int layer = 1; layer <= parents.getFirst().size(); layer++) {
      labels.add(label(cs, sector.replicaId, layer, node, parents));
    }

    Variable sealed = Numbers.add(cs, labels.getLast(), data);
    Opening.enforce(cs, Hashes.TREE, sealed, challenge.replicaPath, sector.commRLast);
    Variable column = Hashes.TREE.hash(cs, labels);
    Opening.enforce(cs, Hashes.TREE, column, challenge.columnPath, sector.commC);
  }

  /** Layers count from 1, and the first has no expander parents. */
  private static Variable label(
      ConstraintSystem cs,
      List<Bit> replicaId,
      int layer,
      List<Bit> node,
      List<List<Variable>> columns) {
    List<List<Bit>> parents = new ArrayList<>();
    for (int i = 0; i < (layer == 1 ? DRG_PARENTS : columns.size()); i++) {
      int parentLayer = i < DRG_PARENTS ? layer : layer - 1;
      parents.add(Sha254.encode(cs, columns.get(i).get(parentLayer - 1)));
    }
    List<Bit> message = new ArrayList<>(HEADER_BITS + HASHED_PARENTS * replicaId.size());
    message.addAll(replicaId);
    message.addAll(Bits.constant(layer, Integer.SIZE).reversed());
    message.addAll(node.reversed());
    message.addAll(Collections.nCopies(HEADER_BITS - message.size(), Bit.FALSE));
    for (int i = 0; i < HASHED_PARENTS; i++) {
      message.addAll(parents.get(i % parents.size()));
    }
    return Sha254.hashMessage(cs, message);
  }
}
