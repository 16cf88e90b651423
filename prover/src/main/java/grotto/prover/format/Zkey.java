package grotto.prover.format;

import grotto.api.BadInputException;
import grotto.api.r1cs.Shape;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.VerifyingKey;
import java.nio.file.Path;

/**
 * snarkjs's Groth16 proving key. Readers throw a {@link BadInputException} that names the input and
 * the cause.
 */
public final class Zkey {
  private Zkey() {}

  /**
   * Maps a key and checks its header and the lengths of its sections. It uses {@code KEY.prepared}
   * if that is there.
   */
  public static ProvingKey open(Path file) {
    return open(InputSource.ofFile(file));
  }

  /**
   * Like {@link #open(Path)}, for a caller that has the key's circuit. That avoids reading the
   * constraints, and an unsatisfied one can be named.
   */
  public static ProvingKey open(Path file, Shape circuit) {
    return open(InputSource.ofFile(file), circuit);
  }

  /** Like {@link #open(Path)}. A source that is not a file is copied into native memory. */
  public static ProvingKey open(InputSource source) {
    return source.openKey((bytes, arena) -> new ZkeyFile(bytes).toKey(source, null, arena));
  }

  /** Like {@link #open(Path, Shape)}, from any source. */
  public static ProvingKey open(InputSource source, Shape circuit) {
    return source.openKey((bytes, arena) -> new ZkeyFile(bytes).toKey(source, circuit, arena));
  }

  /** Reads only the part of a key that verifiers need. */
  public static VerifyingKey readVerifyingKey(Path file) {
    return readVerifyingKey(InputSource.ofFile(file));
  }

  /** Like {@link #readVerifyingKey(Path)}, from any source. */
  public static VerifyingKey readVerifyingKey(InputSource source) {
    return source.read(bytes -> new ZkeyFile(bytes).verifyingKey());
  }
}
