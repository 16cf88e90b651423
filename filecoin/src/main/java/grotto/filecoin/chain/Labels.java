package grotto.filecoin.chain;

import static grotto.filecoin.internal.circuit.PorepCircuit.DRG_PARENTS;
import static grotto.filecoin.internal.circuit.PorepCircuit.HASHED_PARENTS;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import grotto.api.field.Element;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sealing's labels. Layers count from 1. A column holds a node's label in every layer, and parents
 * come in the order of {@link ParentGraph#parents}.
 */
public final class Labels {
  private static final int HEADER_BYTES = 64;

  private Labels() {}

  /** Returns the parents' labels that a label in this layer hashes, with their repetitions. */
  public static List<Element> hashedParents(int layer, List<List<Element>> parentColumns) {
    int distinct = layer == 1 ? DRG_PARENTS : parentColumns.size();
    return IntStream.range(0, HASHED_PARENTS)
        .map(i -> i % distinct)
        .mapToObj(i -> parentColumns.get(i).get(i < DRG_PARENTS ? layer - 1 : layer - 2))
        .toList();
  }

  /** Returns a node's label in one layer. It reads no label of a later layer. */
  public static Element label(
      Element replicaId, int layer, long node, List<List<Element>> parentColumns) {
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    header.put(replicaId.toBytes()).putInt(layer).putLong(node);
    Hasher sha256 = Hashing.sha256().newHasher().putBytes(header.array());
    hashedParents(layer, parentColumns).forEach(parent -> sha256.putBytes(parent.toBytes()));
    return Nodes.digest(sha256);
  }
}
