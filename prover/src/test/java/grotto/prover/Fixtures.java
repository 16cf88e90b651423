package grotto.prover;

import grotto.api.backend.Device;
import grotto.prover.backends.Backends;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The files and the device that this module's tests share. */
public final class Fixtures {
  /** Small circuits with snarkjs's keys, witnesses and proofs. */
  public static final Path CIRCOM = Path.of(System.getProperty("grotto.fixtures"), "circom");

  /** One host device for the whole run, so that its kernels are compiled once. */
  public static final Device DEVICE = Backends.builder().build().openHost().device();

  private Fixtures() {}

  /** Returns each directory of {@link #CIRCOM}. */
  public static Stream<Path> circuits() {
    return Stream.of(
            "multiplier-bn254",
            "multiplier-bls12-381",
            "no-public-bn254",
            "unused-signals-bn254",
            "domain-exact-bn254",
            "domain-above-bn254",
            "linear-only-bn254")
        .map(CIRCOM::resolve);
  }
}
