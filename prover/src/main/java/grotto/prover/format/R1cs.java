package grotto.prover.format;

import grotto.api.BadInputException;
import grotto.api.r1cs.Shape;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.R1csFile;
import grotto.prover.format.internal.R1csWriter;
import java.lang.foreign.SegmentAllocator;
import java.nio.file.Path;

/** circom's constraint system. */
public final class R1cs {
  private R1cs() {}

  /**
   * Reads a circuit with all three matrices.
   *
   * @param memory holds the shape, and must be accessible from other threads
   * @throws BadInputException naming the file and the cause
   */
  public static Shape read(Path file, SegmentAllocator memory) {
    return read(InputSource.ofFile(file), memory);
  }

  /** Like {@link #read(Path, SegmentAllocator)}, from any source. */
  public static Shape read(InputSource source, SegmentAllocator memory) {
    return source.read(bytes -> new R1csFile(bytes).toShape(memory));
  }

  /** Writes a shape that has all three matrices, for other tools to read. */
  public static void write(Path file, Shape circuit) {
    try (AtomicFile out = AtomicFile.create(file)) {
      R1csWriter.write(circuit, out);
      out.commit();
    }
  }
}
