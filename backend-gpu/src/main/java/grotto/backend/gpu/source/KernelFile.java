package grotto.backend.gpu.source;

import grotto.api.curve.Curve;
import grotto.api.field.Field;
import java.util.List;

/** The kernel source files. Each is compiled separately, on first use, for one field. */
public enum KernelFile {
  SCAN(Arithmetic.NONE, 256, 8, 64),
  SORT(Arithmetic.NONE, 512, 81, 40),
  MASKS(Arithmetic.NONE, 256, 0, 32),
  DIGITS(Arithmetic.SCALARS, 256, 0, 64),
  VECTORS(Arithmetic.SCALARS, 256, 0, 80),
  NTT(Arithmetic.SCALARS, 128, 128, 64),
  ROWS(Arithmetic.SCALARS, 128, 32, 80),
  CODEC(Arithmetic.POINTS, 128, 0, 0),
  CHAINS(Arithmetic.POINTS, 128, 0, 255),
  ACCUMULATE(Arithmetic.POINTS, 128, 0, 0),
  REDUCE(Arithmetic.POINTS, 64, 385, 0),
  MULTIPLES(Arithmetic.POINTS, 128, 0, 0),
  RECODE(Arithmetic.SCALARS, 128, 0, 80),
  BATCH_AFFINE(Arithmetic.POINTS, 128, 0, 0),
  SCALAR_MULTIPLY(Arithmetic.POINTS, 128, 0, 0);

  private enum Arithmetic {
    NONE,
    SCALARS,
    POINTS
  }

  private final Arithmetic arithmetic;
  final int groupSize;
  final int sharedBytesPerThread;

  /** The register limit per thread, or zero if it depends on the coordinate size. */
  final int registers;

  KernelFile(Arithmetic arithmetic, int groupSize, int sharedBytesPerThread, int registers) {
    this.arithmetic = arithmetic;
    this.groupSize = groupSize;
    this.sharedBytesPerThread = sharedBytesPerThread;
    this.registers = registers;
  }

  /** Returns the fields of a curve that the file is compiled for; none if it needs no field. */
  public List<Field> fields(Curve curve) {
    return switch (arithmetic) {
      case NONE -> List.of();
      case SCALARS -> List.of(curve.fr());
      case POINTS -> List.of(curve.fq(), curve.fq2());
    };
  }
}
