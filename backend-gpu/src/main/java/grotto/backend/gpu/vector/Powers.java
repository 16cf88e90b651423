package grotto.backend.gpu.vector;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import com.google.common.math.LongMath;
import grotto.api.field.Element;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.ScalarArray;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.Arguments;
import grotto.backend.gpu.source.KernelFile;
import java.math.RoundingMode;

/** The first {@code count} powers of a ratio, each the product of entries of two small tables. */
final class Powers {
  private final Kernels kernels;
  private final long count;
  private final Element ratio;
  private final int bits;
  private final long entries;
  final int lowBits;
  final Slot table;

  Powers(Gpu gpu, Scratch scratch, long count, Element ratio) {
    this.kernels = gpu.kernels(KernelFile.VECTORS, ratio.field());
    this.count = count;
    this.ratio = ratio;
    bits = LongMath.log2(Math.max(1, count), RoundingMode.CEILING);
    lowBits = bits / 2;
    entries = (1L << lowBits) + (1L << (bits - lowBits));
    table = scratch.reserveBytes(entries * SCALAR_BYTES);
  }

  /**
   * Enqueues computing the tables of first·ratio^i, or of the same with the bits of i reversed. The
   * powers are in the form that {@code first} is in.
   */
  Powers tabulate(CommandScope scope, byte[] first, boolean reversed) {
    byte[] factor = Arguments.encodeMontgomery(ratio);
    int reversedBits = reversed ? bits : 0;
    scope.launch(
        kernels, "tabulate_powers", entries, table, entries, lowBits, reversedBits, first, factor);
    return this;
  }

  /** Enqueues setting element i to power i. */
  void fill(CommandScope scope, ScalarArray data) {
    scope.launch(kernels, "fill_powers", count, data, count, table, lowBits);
  }
}
