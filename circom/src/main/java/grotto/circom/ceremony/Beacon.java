package grotto.circom.ceremony;

import grotto.api.BadInputException;
import grotto.api.Checkpoint;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;

/**
 * A public random value from which a contribution's secret is derived, so that anyone can recompute
 * the contribution.
 *
 * @param hash 1 to 255 bytes in hexadecimal, optionally prefixed with {@code 0x}; stored in lower
 *     case without the prefix
 * @param iterationExponent from 10 to 63: SHA-256 is applied to the hash 2^iterationExponent times
 */
public record Beacon(String hash, int iterationExponent) {
  private static final int MIN_EXPONENT = 10;
  private static final int MAX_EXPONENT = 63;

  /** Throws {@link BadInputException} for an argument that is out of range. */
  public Beacon {
    if (!hash.matches("(0x)?(\\p{XDigit}{2}){1,255}")) {
      throw new BadInputException(
          "the beacon hash must be 1 to 255 bytes in hexadecimal, not '" + hash + "'");
    }
    if (iterationExponent < MIN_EXPONENT || iterationExponent > MAX_EXPONENT) {
      throw new BadInputException(
          "the beacon's iteration exponent must be from %s to %s, not %s"
              .formatted(MIN_EXPONENT, MAX_EXPONENT, iterationExponent));
    }
    hash = hash.replace("0x", "").toLowerCase(Locale.ROOT);
  }

  byte[] decodeHash() {
    return HexFormat.of().parseHex(hash);
  }

  byte[] deriveSeed() {
    MessageDigest sha256;
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
    byte[] seed = decodeHash();
    for (long batch = 0; batch < 1L << (iterationExponent - MIN_EXPONENT); batch++) {
      Checkpoint.pass();
      for (int i = 0; i < 1 << MIN_EXPONENT; i++) {
        seed = sha256.digest(seed);
      }
    }
    return seed;
  }
}
