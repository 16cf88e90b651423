package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static grotto.circom.ceremony.CeremonyFixture.BEACON;
import static grotto.circom.ceremony.CeremonyFixture.CEREMONY;
import static grotto.circom.ceremony.CeremonyFixture.CIRCUITS;
import static grotto.circom.ceremony.CeremonyFixture.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.circom.NodeTools;
import grotto.circom.ceremony.PtauFile.Series;
import grotto.prover.format.R1cs;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.BinaryWriter;
import grotto.synthesis.CompiledCircuit;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares each step with snarkjs. */
@Tag("snarkjs")
class SnarkjsCeremonyTest {
  @TempDir Path directory;

  private String runSnarkjs(Object... arguments) {
    return NodeTools.run(
        directory, Stream.concat(Stream.of("snarkjs"), Stream.of(arguments)).toArray());
  }

  private Path resolve(String name) {
    return directory.resolve(name);
  }

  private void assertSetupIsIdentical(Ceremony ceremony, Path r1cs, Path ptau) {
    runSnarkjs("g16s", r1cs, ptau, "expected0.zkey");
    ceremony.setup(r1cs, ptau, resolve("0.zkey"));
    assertIdentical("0.zkey", "expected0.zkey");
  }

  private void assertIdentical(String actual, String expected) {
    assertThat(resolve(actual)).hasSameBinaryContentAs(resolve(expected));
  }

  @ParameterizedTest
  @EnumSource(Curve.class)
  void deterministicStepsAreIdenticalAndEachToolVerifiesTheOther(Curve curve) {
    Path r1cs = CeremonyFixture.writeCircuit(curve, resolve("c.r1cs"), 7);
    Path ptau = resolve("final.ptau");
    runSnarkjs("ptn", curve == Curve.BN254 ? "bn128" : "bls12-381", 4, "0.ptau");
    runSnarkjs("ptc", "0.ptau", "1.ptau", "-e=phase one");
    runSnarkjs("pt2", "1.ptau", "expected.ptau");
    CEREMONY.preparePtau(resolve("1.ptau"), ptau);
    assertIdentical("final.ptau", "expected.ptau");
    assertSetupIsIdentical(CEREMONY, r1cs, ptau);

    CEREMONY.contribute(resolve("0.zkey"), resolve("1.zkey"), "premi\u00e8re", "");
    runSnarkjs("zkc", "1.zkey", "2.zkey", "-e=second");
    runSnarkjs("zkb", "2.zkey", "expected3.zkey", BEACON.hash(), 10, "-n=last");
    CEREMONY.applyBeacon(resolve("2.zkey"), resolve("3.zkey"), "last", BEACON);
    assertIdentical("3.zkey", "expected3.zkey");

    Transcript transcript = CEREMONY.verify(r1cs, ptau, resolve("3.zkey"));
    assertThat(transcript.contributions())
        .extracting(Contribution::name)
        .containsExactly("premi\u00e8re", "", "last");
    assertThat(runSnarkjs("zkv", r1cs, ptau, "3.zkey").replaceAll("\\s", ""))
        .contains("ZKeyOk!", transcript.circuitHash())
        .contains(transcript.contributions().stream().map(Contribution::hash).toList());
  }

  /** bellman's format drops one dimension of the H points, which proofs do not use. */
  @Test
  void aContributionMadeInBellmansFormatVerifies() {
    Path r1cs = CeremonyFixture.writeCircuit(Curve.BN254, resolve("c.r1cs"), 7);
    Path ptau = resolve("final.ptau");
    TestPtau.write(Curve.BN254, 5, ptau, DEVICE);
    CEREMONY.setup(r1cs, ptau, resolve("0.zkey"));
    runSnarkjs("zkeb", "0.zkey", "challenge");
    runSnarkjs("zkbc", "bn128", "challenge", "response", "-e=bellman");
    runSnarkjs("zkib", "0.zkey", "response", "1.zkey");

    assertThat(CEREMONY.verify(r1cs, ptau, resolve("1.zkey")).contributions()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"domain-above", "domain-exact", "linear-only", "no-public", "unused-signals"})
  void setupIsIdenticalForEdgeCaseCircuits(String name) {
    TestPtau.write(Curve.BN254, 8, resolve("final.ptau"), DEVICE);
    assertSetupIsIdentical(
        CEREMONY, CIRCUITS.resolve(name + "-bn254/circuit.r1cs"), resolve("final.ptau"));
  }

  /** Covers the smallest domain, and the hash of one extra H point above 2^14. */
  @ParameterizedTest
  @CsvSource({"BN254, 0, 1", "BN254, 16384, 15", "BLS12_381, 16384, 15", "BN254, 16384, 16"})
  void setupIsIdenticalAtExtremeDomainSizes(Curve curve, int rowCount, int power) {
    Circuit circuit =
        cs -> {
          for (int row = 0; row < rowCount; row++) {
            cs.enforce(_ -> {}, _ -> {}, _ -> {});
          }
        };
    R1cs.write(resolve("c.r1cs"), CompiledCircuit.compile(curve, circuit).shape());
    writePeriodicPtau(curve, power, resolve("final.ptau"));

    assertSetupIsIdentical(new Ceremony(DEVICE), resolve("c.r1cs"), resolve("final.ptau"));
  }

  /** A setup does not relate the points to each other, so a short cycle saves computing them. */
  private static void writePeriodicPtau(Curve curve, int power, Path file) {
    BinaryWriter content = PtauFile.encodePreparedHeader(curve, power);
    for (Series series : Series.values()) {
      appendCycle(content, series.powersId, series.getGroup(curve), series.countPowers(power));
    }
    appendCycle(content, PtauFile.BETA_G2, curve.g2(), 1);
    content.section(PtauFile.CONTRIBUTIONS, new BinaryWriter().u32(0));
    for (Series series : Series.values()) {
      appendCycle(
          content, series.lagrangeId, series.getGroup(curve), series.countLagrangePoints(power));
    }
    AtomicFile.write(file, content.toBytes());
  }

  private static void appendCycle(BinaryWriter content, int id, Group group, long count) {
    List<byte[]> cycle =
        IntStream.range(0, 7)
            .mapToObj(i -> group.generator().multiply(BigInteger.valueOf(10L * id + i)))
            .map(point -> new BinaryWriter().points(MONTGOMERY, List.of(point)).toBytes())
            .toList();
    content.section(id, count * group.pointBytes());
    for (int index = 0; index < count; index++) {
      content.bytes(cycle.get(index % cycle.size()));
    }
  }
}
