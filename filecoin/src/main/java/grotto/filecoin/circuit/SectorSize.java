package grotto.filecoin.circuit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A sector size that has published parameters, and the geometry of its proofs. */
public enum SectorSize {
  /** 2 KiB, for tests. */
  KIB_2("2k", 6, 2),
  /** 8 MiB, for tests. */
  MIB_8("8m", 18, 2),
  /** 512 MiB, for tests. */
  MIB_512("512m", 24, 2),
  /** 32 GiB. */
  GIB_32("32g", 30, 2349),
  /** 64 GiB. */
  GIB_64("64g", 31, 2300);

  /** The bytes in a node of a sector, which is one field element. */
  public static final int NODE_BYTES = 32;

  private final String label;
  private final int depth;
  private final int windowSectors;

  SectorSize(String label, int depth, int windowSectors) {
    this.label = label;
    this.depth = depth;
    this.windowSectors = windowSectors;
  }

  /** The size as it appears in a circuit's name, such as {@code 32g}. */
  public String label() {
    return label;
  }

  /** The base-2 logarithm of {@link #nodes}. */
  public int depth() {
    return depth;
  }

  /** The number of nodes in a sector. */
  public long nodes() {
    return 1L << depth;
  }

  /** The number of bytes in a sector. */
  public long bytes() {
    return nodes() * NODE_BYTES;
  }

  /** The arity of each level of the replica and column trees, from the leaves up. */
  public List<Integer> treeArities() {
    List<Integer> arities = new ArrayList<>(Collections.nCopies(depth / 3, 8));
    arities.addAll(Collections.nCopies(depth % 3, 2));
    return List.copyOf(arities);
  }

  /** The arity of each level of the data tree, which is binary. */
  public List<Integer> dataArities() {
    return Collections.nCopies(depth, 2);
  }

  /** The layers of labels that sealing computes. */
  public int layers() {
    return isProduction() ? 11 : 2;
  }

  /** The partitions of an interactive or synthetic PoRep. */
  public int porepPartitions() {
    return isProduction() ? 10 : 1;
  }

  /** The partitions of a non-interactive PoRep. */
  public int nonInteractivePorepPartitions() {
    return isProduction() ? 126 : 13;
  }

  /** The challenges in one PoRep partition. */
  public int porepChallenges() {
    return isProduction() ? 18 : 2;
  }

  /** The sectors in one WindowPoSt partition. */
  public int windowSectors() {
    return windowSectors;
  }

  /** The partitions of a SnapDeals proof. */
  public int snapPartitions() {
    return switch (this) {
      case KIB_2 -> 1;
      case MIB_8 -> 4;
      case MIB_512, GIB_32, GIB_64 -> 16;
    };
  }

  /** The challenges in one SnapDeals partition. */
  public int snapChallenges() {
    return this == KIB_2 || this == MIB_8 ? 10 : 86;
  }

  /** The nodes of the data tree that a SnapDeals partition hashes up to its own root. */
  public int apexLeaves() {
    return this == KIB_2 ? 8 : 128;
  }

  /**
   * The values that SnapDeals allows for h, the number of a node's top bits that select its rho.
   */
  public List<Integer> snapHs() {
    return this == KIB_2 ? Collections.nCopies(6, 1) : List.of(7, 8, 9, 10, 11, 12);
  }

  /** The h that the network uses. */
  public int snapDefaultH() {
    return snapHs().get(3);
  }

  private boolean isProduction() {
    return this == GIB_32 || this == GIB_64;
  }
}
