package grotto.prover.groth16;

import grotto.api.BadInputException;

/**
 * Whether verifiers and exports accept a {@linkplain VerifyingKey#isForgeable forgeable} key: the
 * Java equivalent of {@code --allow-test-params}. Proving accepts any key.
 */
public enum TestParameters {
  /** The default. */
  REJECT,
  /** For tests only: a proof that is valid under a forgeable key shows nothing. */
  ALLOW;

  /** Returns {@link #ALLOW} if {@code allow}, and otherwise {@link #REJECT}. */
  public static TestParameters allowIf(boolean allow) {
    return allow ? ALLOW : REJECT;
  }

  /**
   * Applies this policy to {@code key}.
   *
   * @throws BadInputException if it rejects the key
   */
  public void check(VerifyingKey key) {
    if (this == REJECT && key.isForgeable()) {
      throw new BadInputException(
          "the key has had no phase-2 contribution (its delta is gamma or the generator), so anyone"
              + " can forge proofs; run 'zkey contribute', or for a test pass --allow-test-params"
              + " (in Java, TestParameters.ALLOW)");
    }
  }
}
