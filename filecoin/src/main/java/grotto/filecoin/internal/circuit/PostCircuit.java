package grotto.filecoin.internal.circuit;

import com.google.common.collect.Lists;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.filecoin.circuit.SectorSize;
import grotto.synthesis.gadget.NodeHash;
import grotto.synthesis.gadget.Numbers;
import java.util.Collections;
import java.util.List;

/**
 * A partition of a proof of spacetime. WindowPoSt fills a short partition by repeating its last
 * sector. WinningPoSt lists its one sector once per challenge, each time with one opening.
 *
 * <p>The public inputs are, for each sector, comm_r and the index of each opening.
 */
public record PostCircuit(List<Sector> sectors) implements Circuit {
  /** The openings per sector in a WindowPoSt. */
  public static final int WINDOW_CHALLENGES = 10;

  /** The openings in a WinningPoSt. */
  public static final int WINNING_CHALLENGES = 66;

  /** Sectors are repeated in equal groups of up to this many, to fill the SIMD lanes with paths. */
  private static final int MAX_GROUP_SIZE = 6;

  /** A sector's commitments and the openings of its replica tree, whose root is comm_r_last. */
  public record Sector(Element commR, Element commC, Element commRLast, List<Opening> openings) {}

  static PostCircuit blank(SectorSize size, int sectors, int challenges) {
    Element zero = Hashes.FIELD.zero();
    List<Opening> openings = Collections.nCopies(challenges, Opening.blank(size.treeArities()));
    return new PostCircuit(Collections.nCopies(sectors, new Sector(zero, zero, zero, openings)));
  }

  @Override
  public void define(ConstraintSystem cs) {
    int size = MAX_GROUP_SIZE;
    while (sectors.size() % size != 0) {
      size--;
    }
    List<List<Sector>> groups = Lists.partition(sectors, size);
    cs.repeat(groups.size(), (instance, i) -> defineGroup(instance, groups.get(i)));
  }

  private static void defineGroup(ConstraintSystem cs, List<Sector> view) {
    // The list may decode a sector on each access.
    List<Sector> group = List.copyOf(view);
    NodeHash hash =
        Hashes.TREE.precompute(
            cs,
            caching -> {
              caching.hashAll(group.stream().map(s -> List.of(s.commC, s.commRLast)).toList());
              Opening.roots(group.stream().flatMap(s -> s.openings.stream()).toList(), caching);
            });
    group.forEach(sector -> defineSector(cs, hash, sector));
  }

  private static void defineSector(ConstraintSystem cs, NodeHash hash, Sector sector) {
    Variable commRLast = cs.secret(sector.commRLast);
    Variable commC = cs.secret(sector.commC);
    Variable commR = Numbers.publish(cs, cs.secret(sector.commR));
    cs.enforceEqual(commR, hash.hash(cs, List.of(commC, commRLast)));
    for (Opening opening : sector.openings) {
      Opening.enforce(cs, hash, cs.secret(opening.leaf()), opening.path(), commRLast);
    }
  }
}
