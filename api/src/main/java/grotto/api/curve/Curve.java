package grotto.api.curve;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.field.QuadraticField;
import java.math.BigInteger;
import java.util.List;

/** A pairing-friendly curve y² = x³ + b, with its sextic twist over the quadratic extension. */
public enum Curve {
  /** Ethereum's curve, which circom calls bn128. */
  BN254(
      "bn254",
      Family.BN,
      "44e992b44a6909f1",
      3,
      9,
      List.of("1", "2"),
      List.of(
          "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed",
          "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2",
          "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa",
          "090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b")),

  /** The curve of Zcash and Filecoin. */
  BLS12_381(
      "bls12-381",
      Family.BLS12,
      "-d201000000010000",
      4,
      1,
      List.of(
          "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
          "08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1"),
      List.of(
          "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
          "13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e",
          "0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801",
          "0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be"));

  /** The length of a scalar's canonical form, on every curve. */
  public static final int SCALAR_BYTES = 32;

  /** The polynomials that give both primes from the seed, and the kind of twist in use. */
  public enum Family {
    /** Barreto-Naehrig, with the twist y² = x³ + b/ξ. */
    BN,
    /** Barreto-Lynn-Scott of embedding degree 12, with the twist y² = x³ + b·ξ. */
    BLS12;

    BigInteger order(BigInteger x) {
      return this == BN ? polynomial(x, 36, 36, 18, 6, 1) : polynomial(x, 1, 0, -1, 0, 1);
    }

    BigInteger characteristic(BigInteger x) {
      return this == BN
          ? polynomial(x, 36, 36, 24, 6, 1)
          : polynomial(x, 1, -2, 0, 2, 0, 1, 1).divide(BigInteger.valueOf(3));
    }

    private static BigInteger polynomial(BigInteger x, int... coefficients) {
      BigInteger value = BigInteger.ZERO;
      for (int coefficient : coefficients) {
        value = value.multiply(x).add(BigInteger.valueOf(coefficient));
      }
      return value;
    }
  }

  private final String label;
  private final Family family;
  private final BigInteger seed;

  @SuppressWarnings("ImmutableEnumChecker") // Immutable, though they hold arrays.
  private final Parts parts;

  private record Parts(PrimeField fr, QuadraticField fq2, Element xi, Group g1, Group g2) {}

  Curve(String label, Family family, String seed, int b, int xi, List<String> g1, List<String> g2) {
    this.label = label;
    this.family = family;
    this.seed = new BigInteger(seed, 16);
    PrimeField fq = new PrimeField(family.characteristic(this.seed));
    QuadraticField fq2 = new QuadraticField(fq);
    Element nonResidue = fq2.of(fq.of(xi), fq.one());
    Element twistB = fq2.scale(family == Family.BN ? nonResidue.inverse() : nonResidue, fq.of(b));
    parts =
        new Parts(
            new PrimeField(family.order(this.seed)),
            fq2,
            nonResidue,
            new Group(this, fq.of(b), g1),
            new Group(this, twistB, g2));
  }

  /** Returns the scalar field, whose modulus r is the order of both groups. */
  public PrimeField fr() {
    return parts.fr();
  }

  /** Returns the field of G1's coordinates. */
  public PrimeField fq() {
    return fq2().prime();
  }

  /** Returns the field of G2's coordinates. */
  public QuadraticField fq2() {
    return parts.fq2();
  }

  /** Returns the group on the curve. */
  public Group g1() {
    return parts.g1();
  }

  /** Returns the group on the twist. */
  public Group g2() {
    return parts.g2();
  }

  /** Returns ξ, neither a square nor a cube in {@link #fq2}, which defines the twist and tower. */
  public Element xi() {
    return parts.xi();
  }

  /** Returns the family that the seed picks this curve from. */
  public Family family() {
    return family;
  }

  /** Returns the signed integer x from which the family derives the curve. */
  public BigInteger seed() {
    return seed;
  }

  /** Returns the name that users see, such as {@code bls12-381}. */
  @Override
  public String toString() {
    return label;
  }
}
