package grotto.prover.format;

import grotto.api.BadInputException;
import grotto.api.r1cs.Witness;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.WtnsFile;
import grotto.prover.groth16.ProvingKey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.file.Path;

/**
 * circom's witness file. Readers allocate the result from {@code memory}, which must be accessible
 * from other threads. They throw a {@link BadInputException} that names wires, never their values.
 */
public final class Wtns {
  private Wtns() {}

  /** Reads a witness. */
  public static Witness read(Path file, SegmentAllocator memory) {
    return read(InputSource.ofFile(file), memory);
  }

  /** Reads a witness from any source. */
  public static Witness read(InputSource source, SegmentAllocator memory) {
    return source.read(bytes -> new WtnsFile(bytes).toWitness(memory));
  }

  /** Reads a witness, after checking its field and wire count against {@code key}. */
  public static Witness read(Path file, ProvingKey key, SegmentAllocator memory) {
    return read(InputSource.ofFile(file), key, memory);
  }

  /** Like {@link #read(Path, ProvingKey, SegmentAllocator)}, from any source. */
  public static Witness read(InputSource source, ProvingKey key, SegmentAllocator memory) {
    return source.read(bytes -> new WtnsFile(bytes).toWitness(key, memory));
  }

  /** Like {@link #read(Path, ProvingKey, SegmentAllocator)}, with no copy of {@code content}. */
  public static Witness read(
      String name, MemorySegment content, ProvingKey key, SegmentAllocator memory) {
    return InputFiles.withErrorContext(name, () -> new WtnsFile(content).toWitness(key, memory));
  }

  /** Writes a witness for snarkjs and rapidsnark. It is a secret, so the file has mode 0600. */
  public static void write(Path file, Witness witness) {
    try (AtomicFile out = AtomicFile.createPrivate(file)) {
      WtnsFile.write(witness, out);
      out.commit();
    }
  }
}
