package grotto.circom.ceremony;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static grotto.circom.ceremony.CeremonyFixture.BEACON;
import static grotto.circom.ceremony.CeremonyFixture.CEREMONY;
import static grotto.circom.ceremony.CeremonyFixture.DEVICE;
import static grotto.circom.ceremony.CeremonyFixture.editSection;
import static grotto.circom.ceremony.CeremonyFixture.flipBit;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.prover.format.internal.BinaryWriter;
import grotto.prover.format.internal.ZkeyFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes each part of a key that has two secret contributions and a beacon. */
@ParameterizedClass
@EnumSource(Curve.class)
class KeyVerificationTest {
  /** The circuit hash and the contribution count. */
  private static final int RECORDS_OFFSET = 68;

  @TempDir static Path directory;
  private static Path r1cs;
  private static Path ptau;
  private static Path key;

  @Parameter Curve curve;

  @BeforeParameterizedClassInvocation
  static void runCeremony(Curve curve) {
    r1cs = CeremonyFixture.writeCircuit(curve, directory.resolve("c.r1cs"), 7);
    ptau = directory.resolve("final.ptau");
    key = getKey(3);
    TestPtau.write(curve, 4, ptau, DEVICE);
    CEREMONY.setup(r1cs, ptau, getKey(0));
    CEREMONY.contribute(getKey(0), getKey(1), "", "");
    CEREMONY.contribute(getKey(1), getKey(2), "", "");
    CEREMONY.applyBeacon(getKey(2), key, "", BEACON);
  }

  private static Path getKey(int contributionCount) {
    return directory.resolve(contributionCount + ".zkey");
  }

  private static Path editKey(int id, Consumer<MemorySegment> edit) throws IOException {
    return editSection(key, id, directory.resolve("edited.zkey"), edit);
  }

  /** Adds to a point, which stays on the curve. */
  private static Path addToPoint(int id, long offset, Point addend) throws IOException {
    return editKey(
        id,
        section -> {
          int length = addend.group().pointBytes();
          long position = offset < 0 ? section.byteSize() - length : offset;
          var point = new PointArray(addend.group(), MONTGOMERY, section.asSlice(position, length));
          point.set(0, point.get(0).add(addend));
        });
  }

  private static void assertRejected(Path editedKey, String reason) {
    assertThatThrownBy(() -> CEREMONY.verify(r1cs, ptau, editedKey))
        .isInstanceOf(FalseStatementException.class)
        .hasMessageContaining(reason);
    assertThatThrownBy(() -> CEREMONY.verifyFromInitialKey(getKey(0), ptau, editedKey))
        .isInstanceOf(FalseStatementException.class)
        .hasMessageContaining(reason);
  }

  private int getRecordBytes() {
    return 3 * curve.g1().pointBytes() + curve.g2().pointBytes() + 64 + 8;
  }

  @Test
  void everyStageOfTheCeremonyVerifies() {
    for (int count = 0; count <= 3; count++) {
      Transcript transcript = CEREMONY.verify(r1cs, ptau, getKey(count));
      assertThat(transcript.contributions()).hasSize(count);
      assertThat(transcript.hasSecretContribution()).isEqualTo(count > 0);
      assertThat(CEREMONY.verifyFromInitialKey(getKey(0), ptau, getKey(count)))
          .isEqualTo(transcript);
    }
  }

  @ParameterizedTest
  @ValueSource(
      ints = {ZkeyFile.INPUTS, ZkeyFile.A, ZkeyFile.B1, ZkeyFile.B2, ZkeyFile.L, ZkeyFile.H})
  void aChangedFirstOrLastPointOfASectionIsRejected(int id) throws IOException {
    Point addend = (id == ZkeyFile.B2 ? curve.g2() : curve.g1()).generator();
    assertRejected(addToPoint(id, 0, addend), "section " + id);
    assertRejected(addToPoint(id, -1, addend), "section " + id);
  }

  @Test
  void aChangedProtocolIsRejected() throws IOException {
    Path editedKey = editKey(ZkeyFile.PROTOCOL, section -> flipBit(section, 0));
    assertThatThrownBy(() -> CEREMONY.verify(r1cs, ptau, editedKey))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("protocol 0");
  }

  @Test
  void eachChangedHeaderPointIsRejected() throws IOException {
    long offset = 20L + curve.fq().byteLength() + SCALAR_BYTES;
    List<Group> groups =
        List.of(curve.g1(), curve.g1(), curve.g2(), curve.g2(), curve.g1(), curve.g2());
    for (int index = 0; index < groups.size(); index++) {
      assertRejected(
          addToPoint(ZkeyFile.HEADER, offset, groups.get(index).generator()),
          index < 4 ? "section 2" : "delta in G" + (index - 3));
      offset += groups.get(index).pointBytes();
    }
  }

  /** The offsets are those of the count, and of a record's matrix, row, wire and value. */
  @ParameterizedTest
  @ValueSource(ints = {0, 4, 8, 12, 16})
  void aChangedCoefficientRecordIsRejected(int offset) throws IOException {
    assertRejected(editKey(ZkeyFile.RECORDS, section -> flipBit(section, offset)), "section 4");
  }

  @Test
  void aPointOutsideTheSubgroupOrOffTheCurveIsRejected() throws IOException {
    if (curve == Curve.BLS12_381) {
      Point orderThree = curve.g1().affine(curve.fq().zero(), curve.fq().of(2));
      assertRejected(addToPoint(ZkeyFile.L, -1, orderThree), "outside the subgroup");
      assertRejected(addToPoint(ZkeyFile.H, 0, orderThree), "outside the subgroup");
    }
    Path offCurve = editKey(ZkeyFile.H, section -> flipBit(section, 0));
    assertThatThrownBy(() -> CEREMONY.verify(r1cs, ptau, offCurve))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("section 9", "not on the curve");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void eachChangedFieldOfAContributionIsRejected(int index) throws IOException {
    long offset = RECORDS_OFFSET + (long) index * getRecordBytes();
    for (Group group : List.of(curve.g1(), curve.g1(), curve.g1(), curve.g2())) {
      assertRejected(addToPoint(ZkeyFile.CEREMONY, offset, group.generator()), ": contribution ");
      offset += group.pointBytes();
    }
    long hashOffset = offset;
    assertRejected(
        editKey(ZkeyFile.CEREMONY, section -> flipBit(section, hashOffset)),
        "contribution " + (index + 1) + " has a hash");
  }

  @Test
  void aChangedCircuitHashIsRejected() throws IOException {
    assertRejected(editKey(ZkeyFile.CEREMONY, section -> flipBit(section, 0)), "contribution 1");
    assertRejected(
        editSection(
            getKey(0),
            ZkeyFile.CEREMONY,
            directory.resolve("edited.zkey"),
            bytes -> flipBit(bytes, 0)),
        "hash of another circuit");
  }

  @Test
  void reorderedContributionsAreRejected() throws IOException {
    int length = getRecordBytes();
    assertRejected(
        editKey(
            ZkeyFile.CEREMONY,
            section -> {
              byte[] both = section.asSlice(RECORDS_OFFSET, 2L * length).toArray(JAVA_BYTE);
              MemorySegment.copy(both, length, section, JAVA_BYTE, RECORDS_OFFSET, length);
              MemorySegment.copy(both, 0, section, JAVA_BYTE, RECORDS_OFFSET + length, length);
            }),
        "contribution 1");
  }

  @Test
  void changedBeaconParametersAreRejected() throws IOException {
    long exponentOffset = RECORDS_OFFSET + 3L * getRecordBytes() + 1;
    for (long offset : new long[] {exponentOffset, exponentOffset + 3}) {
      assertRejected(
          editKey(ZkeyFile.CEREMONY, section -> flipBit(section, offset)),
          "contribution 3 is not derived from its beacon");
    }
  }

  /** Its proof of knowledge is valid, but it replaces δ, which discards the earlier secrets. */
  @Test
  void aContributionThatIgnoresThePreviousDeltaIsRejected() throws IOException {
    Path reset =
        editKey(
            ZkeyFile.HEADER,
            section -> {
              byte[] generators =
                  new BinaryWriter()
                      .points(MONTGOMERY, List.of(curve.g1().generator(), curve.g2().generator()))
                      .toBytes();
              section
                  .asSlice(section.byteSize() - generators.length)
                  .copyFrom(MemorySegment.ofArray(generators));
            });
    CEREMONY.contribute(reset, getKey(4), "", "");
    assertRejected(getKey(4), "contribution 4 does not multiply the previous delta");
  }

  @Test
  void anotherCircuitOrPtauIsRejected() {
    Path otherCircuit = CeremonyFixture.writeCircuit(curve, directory.resolve("other.r1cs"), 8);
    Path otherPtau = directory.resolve("other.ptau");
    TestPtau.write(curve, 4, otherPtau, DEVICE);

    assertThatThrownBy(() -> CEREMONY.verify(otherCircuit, ptau, key))
        .isInstanceOf(FalseStatementException.class)
        .hasMessageContaining("section 4");
    assertThatThrownBy(() -> CEREMONY.verify(r1cs, otherPtau, key))
        .isInstanceOf(FalseStatementException.class)
        .hasMessageContaining("is the .ptau the same?");
    assertThatThrownBy(() -> CEREMONY.verifyFromInitialKey(getKey(0), otherPtau, key))
        .isInstanceOf(FalseStatementException.class)
        .hasMessageContaining("section 9");
  }
}
