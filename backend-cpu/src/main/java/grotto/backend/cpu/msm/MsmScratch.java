package grotto.backend.cpu.msm;

import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.Field;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.field.TransposeBuffer;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One thread's working memory for points, reused between tasks. */
final class MsmScratch {
  final Segments segments = new Segments();

  /** Used only through {@link Segments#setView}. */
  final Segments part = new Segments();

  final PointBuffer sums = new PointBuffer();
  final PointBuffer partialSums = new PointBuffer();

  /** The words of up to 64 scalars. */
  final long[] scalars = new long[4 * Long.SIZE];

  private final KernelMode mode;
  private final Map<Group, SegmentedReducer> reducers = new HashMap<>();
  private final Map<Group, PointCodec> codecs = new HashMap<>();
  private final Map<Group, PointVectorScratch> pointVectors = new HashMap<>();

  MsmScratch(KernelMode mode) {
    this.mode = mode;
  }

  SegmentedReducer reducer(Group group) {
    return reducers.computeIfAbsent(group, _ -> new SegmentedReducer(group, mode));
  }

  PointCodec codec(Group group) {
    return codecs.computeIfAbsent(group, _ -> new PointCodec(group, mode));
  }

  PointVectorScratch pointVectors(Group group) {
    return pointVectors.computeIfAbsent(
        group, _ -> new PointVectorScratch(group, mode, codec(group), reducer(group)));
  }

  /** Fills the start of {@link #scalars}. */
  void readScalars(MemorySegment vector, long first, int count) {
    MemorySegment.copy(
        vector, TransposeBuffer.WORD, first * Curve.SCALAR_BYTES, scalars, 0, 4 * count);
  }

  /** Reads one of {@link #sums}. */
  Point readSum(Group group, int slot) {
    if (!sums.finite[slot]) {
      return group.infinity();
    }
    long offset = (long) slot * group.pointBytes();
    Field field = group.field();
    return group.affine(
        readCoordinate(field, offset), readCoordinate(field, offset + group.pointBytes() / 2));
  }

  private Element readCoordinate(Field field, long offset) {
    Element unscale = Arithmetic.of(field.prime(), mode).representation().inverseFileRadix();
    Element[] coefficients = new Element[field.degree()];
    for (int k = 0; k < coefficients.length; k++) {
      long at = offset + (long) k * field.prime().byteLength();
      coefficients[k] = field.prime().read(sums.table, at).orElseThrow().multiply(unscale);
    }
    return field.fromCoefficients(List.of(coefficients));
  }
}
