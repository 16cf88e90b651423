package grotto.backend.cpu.field;

import static grotto.backend.cpu.field.Batches.LANES;

import grotto.api.curve.Curve;
import grotto.api.field.Element;
import java.lang.foreign.MemorySegment;

/**
 * The factors of one short transform on a coset, in the form that {@link Kernels#butterflies}
 * takes. Stage s has 2^s of them, from number 2^s on: (shift·root^i)^(n/2^(s+1)) for i below 2^s. A
 * stage that splits has one for each group, in bit-reversed order; a stage that merges has one for
 * each index in a group.
 */
public final class Twiddles {
  /**
   * A transform to the values at shift·root^i, for a root of order 2^log.
   *
   * @param merges whether it goes from bit-reversed order to natural order, or the other way
   */
  public record Transform(Element root, Element shift, int log, boolean merges) {}

  /** The first stages, in which the bounds allow a factor of 1 to be skipped. */
  private static final int SKIPPING_STAGES = 3;

  final double[] table;
  final boolean merges;

  /** Tabulates a transform. */
  public Twiddles(Arithmetic arithmetic, Transform transform) {
    LimbRepresentation representation = arithmetic.representation();
    int count = 1 << transform.log();
    int blocks = Batches.blocksFor(count);
    Batches batches = new Batches(arithmetic);
    TransposeBuffer transposer = new TransposeBuffer(batches, 1, blocks * LANES);
    int limb =
        batches.reserve(representation.factor(representation.field.of(1L << representation.width)));
    int values = batches.reserve(blocks);
    transposer.read(computeFactors(transform), 0, count);
    transposer.unpack(values, 0, blocks);
    merges = transform.merges();
    table = new double[count * representation.limbs * representation.limbs];
    for (int row = 0; row < representation.limbs; row++) {
      batches.scale(values, values, limb, blocks);
      batches.reduce(values, blocks);
      for (int i = 0; i < count; i++) {
        batches.readElement(
            values, i, table, (i * representation.limbs + row) * representation.limbs);
      }
    }
    if (transform.shift().equals(representation.field.one())) {
      for (int first = 1; first < Math.min(count, 1 << SKIPPING_STAGES); first *= 2) {
        table[first * representation.limbs * representation.limbs] = Kernels.UNIT_TWIDDLE;
      }
    }
  }

  private static MemorySegment computeFactors(Transform transform) {
    MemorySegment bytes = MemorySegment.ofArray(new long[4 << transform.log()]);
    Element root = transform.root();
    Element shift = transform.shift();
    for (int stage = transform.log() - 1; stage >= 0; stage--) {
      Element factor = shift;
      for (int i = 0; i < 1 << stage; i++, factor = factor.multiply(root)) {
        long index = transform.merges() ? i : Integer.reverse(i) >>> -stage;
        root.field().prime().write(bytes, ((1L << stage) + index) * Curve.SCALAR_BYTES, factor);
      }
      root = root.square();
      shift = shift.square();
    }
    return bytes;
  }
}
