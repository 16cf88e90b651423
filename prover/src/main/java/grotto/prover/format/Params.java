package grotto.prover.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.BadInputException;
import grotto.api.r1cs.Shape;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.ParamsFile;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.VerifyingKey;
import java.nio.file.Path;

/**
 * bellperson's {@code .params} and {@code .vk} on BLS12-381. Readers throw a {@link
 * BadInputException} that names the input and the cause.
 */
public final class Params {
  private Params() {}

  /**
   * Maps a {@code .params} and checks its header, and its counts against the circuit's. It uses
   * {@code NAME.params.prepared} if that is there.
   */
  public static ProvingKey open(Path file, Shape circuit) {
    return open(InputSource.ofFile(file), circuit);
  }

  /** Like {@link #open(Path, Shape)}. A source that is not a file is copied into native memory. */
  public static ProvingKey open(InputSource source, Shape circuit) {
    return source.openKey((bytes, arena) -> new ParamsFile(bytes).toKey(source, circuit, arena));
  }

  /** Reads a {@code .vk}, or the start of a {@code .params}. */
  public static VerifyingKey readVerifyingKey(Path file) {
    return readVerifyingKey(InputSource.ofFile(file));
  }

  /** Like {@link #readVerifyingKey(Path)}, from any source. */
  public static VerifyingKey readVerifyingKey(InputSource source) {
    return source.read(bytes -> new ParamsFile(bytes).verifyingKey());
  }

  /** Writes the {@code .vk} that a {@code .params} starts with, unless the key is forgeable. */
  public static void exportVerifyingKey(Path params, Path vk) {
    exportVerifyingKey(params, vk, TestParameters.REJECT);
  }

  /** Like {@link #exportVerifyingKey(Path, Path)}, with a policy for forgeable keys. */
  public static void exportVerifyingKey(Path params, Path vk, TestParameters policy) {
    AtomicFile.write(
        vk,
        InputFiles.read(
            params,
            bytes -> {
              ParamsFile file = new ParamsFile(bytes);
              policy.check(file.verifyingKey());
              return bytes.asSlice(0, file.verifyingKeyBytes()).toArray(JAVA_BYTE);
            }));
  }
}
