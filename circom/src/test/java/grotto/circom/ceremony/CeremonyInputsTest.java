package grotto.circom.ceremony;

import static grotto.circom.ceremony.CeremonyFixture.CEREMONY;
import static grotto.circom.ceremony.CeremonyFixture.CIRCUITS;
import static grotto.circom.ceremony.CeremonyFixture.DEVICE;
import static grotto.circom.ceremony.CeremonyFixture.editSection;
import static grotto.circom.ceremony.CeremonyFixture.flipBit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.prover.format.R1cs;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.TestParameters;
import grotto.prover.setup.TestSetup;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unsuitable inputs get an error that names the cause, and leave no output. */
class CeremonyInputsTest {
  @TempDir Path directory;
  @TempDir Path outputDirectory;
  private Path r1cs;
  private Path ptau;
  private Path output;

  @BeforeEach
  void writeInputs() {
    r1cs = CeremonyFixture.writeCircuit(Curve.BN254, directory.resolve("c.r1cs"), 7);
    ptau = directory.resolve("final.ptau");
    output = outputDirectory.resolve("output");
    TestPtau.write(Curve.BN254, 4, ptau, DEVICE);
  }

  private void assertBadInput(ThrowingCallable step, String... messageParts) {
    assertThatThrownBy(step)
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(messageParts);
    assertThat(outputDirectory).isEmptyDirectory();
  }

  private void assertSetupRejectsPtau(String reason) {
    assertBadInput(() -> CEREMONY.setup(r1cs, ptau, output), "final.ptau: ", reason);
  }

  @Test
  void aSmallPtauIsRejected() {
    TestPtau.write(Curve.BN254, 3, ptau, DEVICE);
    assertSetupRejectsPtau("is too small: it has power 3, and the circuit needs at least 4");
  }

  @Test
  void aPtauForAnotherCurveIsRejected() {
    TestPtau.write(Curve.BLS12_381, 4, ptau, DEVICE);
    assertSetupRejectsPtau("is for another curve: it is on bls12-381 and the circuit on bn254");
  }

  @Test
  void anUnpreparedPtauIsRejectedUntilItIsPrepared() throws IOException {
    byte[] prepared = Files.readAllBytes(ptau);
    byte[] unprepared = prepared.clone();
    unprepared[8] = PtauFile.CONTRIBUTIONS;
    Files.write(ptau, unprepared);
    assertSetupRejectsPtau("is not prepared");

    CEREMONY.preparePtau(ptau, output);
    assertThat(output).hasBinaryContent(prepared);
  }

  @Test
  void aTruncatedPtauIsRejected() throws IOException {
    byte[] bytes = Files.readAllBytes(ptau);
    for (int length = bytes.length - 1; length > 4; length = length * 2 / 3) {
      Files.write(ptau, Arrays.copyOf(bytes, length));
      assertSetupRejectsPtau("is truncated");
      assertBadInput(() -> CEREMONY.preparePtau(ptau, output), "is truncated");
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 3", "2, 20", "12, 16", "12, 32", "13, 16", "14, 16", "15, 16"})
  void aCorruptPointOfAPtauIsRejected(int id, int index) throws IOException {
    editSection(ptau, id, ptau, section -> flipBit(section, index * (id == 13 ? 128L : 64L)));
    assertBadInput(
        () -> CEREMONY.setup(r1cs, ptau, output), "final.ptau: section " + id, "not on the curve");
  }

  @Test
  void aPtauWithoutContributionsNeedsTheTestPolicy() throws IOException {
    editSection(ptau, 2, ptau, section -> section.asSlice(64).copyFrom(section.asSlice(0, 64)));
    assertSetupRejectsPtau("no phase-1 contribution");

    CEREMONY.withTestParameters(TestParameters.ALLOW).setup(r1cs, ptau, output);
    assertThat(output).isNotEmptyFile();
  }

  @Test
  void swappedArgumentsAreNamed() {
    assertBadInput(() -> CEREMONY.setup(ptau, r1cs, output), "c.r1cs: is a constraint system");
  }

  @Test
  void aTestKeyOrACorruptKeyGetsNoContribution() throws IOException {
    Path key = directory.resolve("c.zkey");
    TestSetup.write(R1cs.read(r1cs, Arena.ofAuto()), KeyFormat.ZKEY, key, DEVICE);
    assertBadInput(() -> CEREMONY.contribute(key, output, "", ""), "c.zkey: is a test key");

    CEREMONY.setup(r1cs, ptau, key);
    editSection(key, ZkeyFile.H, key, section -> flipBit(section, 5 * 64));
    assertBadInput(() -> CEREMONY.contribute(key, output, "", ""), "section 9", "not on the curve");
  }

  @Test
  void invalidContributionParametersAreRejected() {
    Path key = CIRCUITS.resolve("multiplier-bn254/circuit.zkey");
    assertBadInput(() -> CEREMONY.contribute(key, output, "n".repeat(65), ""), "65 characters");
    assertBadInput(() -> CEREMONY.verifyFromInitialKey(key, ptau, key), "not an initial key");
    for (String hash : List.of("", "abc", "xy", "00".repeat(256))) {
      assertBadInput(() -> new Beacon(hash, 10), "hexadecimal");
    }
    assertBadInput(() -> new Beacon("00", 9), "from 10 to 63, not 9");
    assertBadInput(() -> new Beacon("00", 64), "from 10 to 63, not 64");
  }

  @Test
  void equalEntropyGivesDifferentSecrets() {
    Path key = CIRCUITS.resolve("multiplier-bn254/circuit.zkey");
    Contribution first = CEREMONY.contribute(key, output, "", "same").contributions().getLast();
    Contribution second = CEREMONY.contribute(key, output, "", "same").contributions().getLast();
    assertThat(first.hash()).isNotEqualTo(second.hash());
  }
}
