package grotto.prover.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.prover.groth16.Proof;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CompressedProofsTest {
  private static final Curve CURVE = Curve.BLS12_381;
  private static final Point P = CURVE.g1().generator();
  private static final Point Q = CURVE.g2().generator();

  // The generators, as the IETF's draft on pairing-friendly curves encodes them.
  private static final String G1 =
      "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb";
  private static final String G2 =
      "93e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"
          + "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8";
  private static final String INFINITY = "c0" + "00".repeat(47);

  @Test
  void pointsHaveTheirPublishedEncodings() {
    List<Proof> proofs =
        List.of(new Proof(P, Q, CURVE.g1().infinity()), new Proof(P.negate(), Q.negate(), P));
    byte[] bytes =
        HexFormat.of()
            .parseHex(G1 + G2 + INFINITY + "b" + G1.substring(1) + "b" + G2.substring(1) + G1);
    assertThat(CompressedProofs.encode(proofs)).isEqualTo(bytes);
    assertThat(CompressedProofs.decode(bytes)).isEqualTo(proofs);
  }

  @Test
  void noPointHasASecondEncoding() {
    BigInteger q = CURVE.fq().modulus();
    Point small =
        Stream.iterate(P, P::add)
            .filter(point -> point.x().toBigInteger().add(q).bitLength() == q.bitLength())
            .findFirst()
            .orElseThrow();
    assertRejectedAsC(small.x().toBigInteger().add(q).setBit(383).toString(16), "out of range");
    assertRejectedAsC("1" + G1.substring(1), "wrong flags");
    assertRejectedAsC("d" + G1.substring(1), "wrong flags");
    assertRejectedAsC("e" + INFINITY.substring(1), "wrong flags");
  }

  @Test
  void pointsOffTheCurveOrTheSubgroupAreNamed() {
    assertRejectedAsC("80" + "00".repeat(46) + "01", "is not on the curve");
    assertRejectedAsC("80" + "00".repeat(47), "outside the subgroup");
  }

  private static void assertRejectedAsC(String c, String reason) {
    byte[] bytes = HexFormat.of().parseHex(G1 + G2 + G1 + G1 + G2 + c);
    assertThatThrownBy(() -> CompressedProofs.decode(bytes))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("partition 1: the proof's point C")
        .hasMessageContaining(reason);
  }
}
