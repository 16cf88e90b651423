package grotto.backend.cpu.field;

import static grotto.backend.cpu.field.Batches.LANES;

import java.util.Arrays;

/**
 * Inverts a whole batch for three products an element and one {@link Divsteps} inversion. It uses a
 * product tree, since the usual prefix products form a serial dependency chain.
 */
final class Inverter {
  private final Batches batches;
  private final Divsteps divsteps;
  private final int tree;
  private final int swapped;

  Inverter(Batches batches, int maxBlocks) {
    this.batches = batches;
    divsteps = new Divsteps(batches.representation());
    tree = batches.reserve(maxBlocks + Integer.SIZE);
    swapped = batches.reserve(3);
  }

  /**
   * Sets out = R²/a for balanced elements, or returns false if one is zero. The two must not
   * overlap.
   */
  boolean invert(int out, int a, int blocks) {
    return invert(out, a, blocks, tree);
  }

  private boolean invert(int out, int a, int blocks, int free) {
    if (blocks == 1) {
      return invertBlock(out, a);
    }
    int pairs = blocks / 2;
    int rest = blocks - pairs;
    batches.multiply(free, a, batches.block(a, rest), pairs);
    batches.copy(batches.block(free, pairs), batches.block(a, pairs), rest - pairs);
    if (!invert(out, free, rest, batches.block(free, rest))) {
      return false;
    }
    batches.multiply(batches.block(out, rest), out, a, pairs);
    batches.multiply(out, out, batches.block(a, rest), pairs);
    return true;
  }

  /** Three rounds of products with a partner lane leave the product of all in every lane. */
  private boolean invertBlock(int out, int a) {
    batches.copy(out, a, 1);
    for (int round = 0; round < 3; round++) {
      int partners = batches.block(swapped, round);
      for (int lane = 0; lane < LANES; lane++) {
        batches.copyElement(partners, lane, out, lane ^ (1 << round));
      }
      batches.multiply(out, out, partners, 1);
    }
    batches.reduce(out, 1);
    if (batches.isZero(out, 0)) {
      return false;
    }
    double[] m = batches.memory();
    long[] inverse = divsteps.invert(m, out);
    for (int j = 0; j < inverse.length; j++) {
      Arrays.fill(m, out + j * LANES, out + (j + 1) * LANES, (double) inverse[j]);
    }
    batches.reduce(out, 1);
    for (int round = 0; round < 3; round++) {
      batches.multiply(out, out, batches.block(swapped, round), 1);
    }
    return true;
  }
}
