package grotto.filecoin.chain;

import static grotto.filecoin.internal.circuit.Hashes.FIELD;
import static grotto.filecoin.internal.circuit.Hashes.RANDOMNESS;

import grotto.api.field.Element;
import grotto.filecoin.circuit.SectorSize;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The rules of SnapDeals (FIP-0019): how new data is encoded, and which nodes are challenged. */
public final class Update {
  private static final int DIGEST_BITS = 254;

  private final SectorSize size;
  private final Element phi;

  /** Prepares to encode the data under commDNew into the replica under commROld. */
  public Update(SectorSize size, Element commROld, Element commDNew) {
    this.size = size;
    phi = RANDOMNESS.hash(List.of(commDNew, commROld));
  }

  /** Returns the factor by which a node's data is multiplied before it is added to the replica. */
  public Element rho(long node) {
    return RANDOMNESS.hash(List.of(phi, FIELD.of(node >>> (size.depth() - size.snapDefaultH()))));
  }

  /** Returns the nodes that a partition must open, which all lie in its part of the sector. */
  public List<Long> challenges(Element commRNew, int partition) {
    int bits = partitionHeight();
    int perDigest = DIGEST_BITS / bits;
    int count = size.snapChallenges();
    long index = (long) partition * Math.ceilDiv(count, perDigest);
    List<Long> nodes = new ArrayList<>();
    while (nodes.size() < count) {
      BigInteger digest = RANDOMNESS.hash(List.of(commRNew, FIELD.of(index++))).toBigInteger();
      for (int i = 0; i < perDigest && nodes.size() < count; i++) {
        long offset = digest.shiftRight(i * bits).longValue() & ((1L << bits) - 1);
        nodes.add(((long) partition << bits) | offset);
      }
    }
    return nodes;
  }

  /** Returns the height in the data tree of a partition's root. */
  public int partitionHeight() {
    return size.depth() - Integer.numberOfTrailingZeros(size.snapPartitions());
  }

  /** Returns the height in the data tree of the apex leaves. */
  public int apexHeight() {
    return partitionHeight() - Integer.numberOfTrailingZeros(size.apexLeaves());
  }
}
