package grotto.prover.aggregation;

import static grotto.prover.Fixtures.DEVICE;
import static grotto.prover.aggregation.Batch.CURVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Device;
import grotto.api.backend.PointVectorOps;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.ProofSimulator;
import grotto.prover.format.InputSource;
import grotto.prover.format.internal.BinaryWriter;
import grotto.prover.format.internal.FileInfo;
import grotto.prover.format.internal.SegmentReader;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.VerifyingKey;
import grotto.prover.pairing.Gt;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AggregatorTest {
  private static final byte[] BINDING = {1, 2, 3};
  private static final ProofSimulator SIMULATOR =
      new ProofSimulator(CURVE, 2, new SplittableRandom(1));
  private static final List<ProvedStatement> STATEMENTS =
      Stream.generate(SIMULATOR::prove).limit(9).toList();

  @TempDir static Path tempDirectory;
  private static Path srsFile;
  private static Aggregator aggregator;
  private static AggregateVerifier verifier;

  @BeforeAll
  static void writeSrs() {
    srsFile = tempDirectory.resolve("test.srs");
    TestSrs.write(srsFile, 16, DEVICE);
    aggregator = new Aggregator(ProverSrs.read(srsFile, 16), SIMULATOR.key(), DEVICE);
    verifier = new AggregateVerifier(VerifierSrs.read(srsFile), SIMULATOR.key());
  }

  @ParameterizedTest
  @CsvSource({"1, 2, 5236", "9, 16, 14164"})
  void aPaddedAggregateProvesExactlyItsStatements(int count, int paddedCount, int byteCount) {
    byte[] bytes = aggregator.aggregate(STATEMENTS.subList(0, count)).toBytes();
    AggregateProof aggregate = AggregateProof.decode(bytes);
    List<List<Element>> inputs = getInputs(count);

    assertThat(bytes).hasSize(byteCount);
    assertThat(aggregate.proofCount()).isEqualTo(paddedCount);
    assertThat(verifier.verify(aggregate, inputs)).isTrue();
    inputs.set(count - 1, inputs.getLast().reversed());
    assertThat(verifier.verify(aggregate, inputs)).isFalse();
    assertThatThrownBy(() -> verifier.verify(aggregate, getInputs(3)))
        .hasMessageContaining("3 statements need 4");
  }

  @ParameterizedTest
  @EnumSource
  void everyChangedElementIsRejected(SnarkPackVersion version) {
    byte[] bytes = aggregator.aggregate(STATEMENTS.subList(0, 4), BINDING, version).toBytes();
    assertThat(verifier.verify(AggregateProof.decode(bytes), getInputs(4), BINDING, version))
        .isTrue();
    // T is an element of GT, 1 and 2 are points of G1 and G2, and n is the count.
    String layout = "TTTTT1n" + "T".repeat(20) + "1111" + "121" + "2211" + "2211";
    SegmentReader in = new SegmentReader("aggregate", MemorySegment.ofArray(bytes));
    for (int type : layout.chars().toArray()) {
      int offset = (int) in.position();
      if (type == 'n') {
        in.readU32();
        continue;
      }
      byte[] element =
          type == 'T'
              ? readSquared(in)
              : readIncremented(in, type == '1' ? CURVE.g1() : CURVE.g2());
      byte[] changed = bytes.clone();
      System.arraycopy(element, 0, changed, offset, element.length);
      assertThat(verifier.verify(AggregateProof.decode(changed), getInputs(4), BINDING, version))
          .as("byte %s", offset)
          .isFalse();
    }
    assertThat(in.remaining()).isZero();
  }

  @Test
  void theBindingVersionInputsAndSrsAllCount() {
    AggregateProof aggregate =
        aggregator.aggregate(STATEMENTS.subList(0, 2), BINDING, SnarkPackVersion.V2);
    Path otherSrs = tempDirectory.resolve("other.srs");
    TestSrs.write(otherSrs, 2, DEVICE);

    assertThat(verifier.verify(aggregate, getInputs(2), new byte[3], SnarkPackVersion.V2))
        .isFalse();
    assertThat(verifier.verify(aggregate, getInputs(2), BINDING, SnarkPackVersion.V1)).isFalse();
    assertThat(verifier.verify(aggregate, getInputs(2).reversed(), BINDING, SnarkPackVersion.V2))
        .isFalse();
    assertThat(
            new AggregateVerifier(VerifierSrs.read(otherSrs), SIMULATOR.key())
                .verify(aggregate, getInputs(2), BINDING, SnarkPackVersion.V2))
        .isFalse();
  }

  @Test
  void theDefaultBindingRejectsInputsChosenAfterTheChallenge() {
    AggregateProof aggregate = aggregator.aggregate(STATEMENTS.subList(0, 2));
    byte[] binding = Batch.hashPublicInputs(getInputs(2));
    Element r = new InnerProductVerifier(aggregate, binding, SnarkPackVersion.V2).transcript().r();
    List<List<Element>> inputs = getInputs(2);
    List<List<Element>> forged =
        List.of(
            inputs.get(0).stream().map(r::add).toList(),
            inputs.get(1).stream().map(input -> input.subtract(CURVE.fr().one())).toList());

    assertThat(verifier.verify(aggregate, forged, binding, SnarkPackVersion.V2)).isTrue();
    assertThat(verifier.verify(aggregate, forged)).isFalse();
  }

  @Test
  void invalidProofsAreNamed() {
    List<ProvedStatement> statements = new ArrayList<>(STATEMENTS);
    for (int index : List.of(2, 8)) {
      statements.set(
          index,
          new ProvedStatement(STATEMENTS.getFirst().proof(), STATEMENTS.get(index).publicInputs()));
    }
    assertThatThrownBy(() -> aggregator.aggregate(statements))
        .isInstanceOfSatisfying(
            InvalidProofsException.class, e -> assertThat(e.indices()).containsExactly(2, 8));
  }

  /** Call 1 scales B for the claims, and call 4 is the first fold. */
  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aWrongDeviceResultIsBlamedOnTheDevice(int faultyCall) {
    AtomicInteger callCount = new AtomicInteger();
    PointVectorOps faultyOps =
        Reflection.newProxy(
            PointVectorOps.class,
            (_, method, arguments) ->
                method.getName().equals("scale") && callCount.incrementAndGet() == faultyCall
                    ? null
                    : method.invoke(DEVICE.pointVectors(), arguments));
    Device faulty =
        Reflection.newProxy(
            Device.class,
            (_, method, arguments) ->
                method.getName().equals("pointVectors")
                    ? faultyOps
                    : method.invoke(DEVICE, arguments));

    assertThatThrownBy(
            () ->
                new Aggregator(ProverSrs.read(srsFile, 2), SIMULATOR.key(), faulty)
                    .aggregate(STATEMENTS.subList(0, 2)))
        .isInstanceOf(BackendException.class)
        .hasMessageEndingWith("computed an invalid aggregate");
  }

  @Test
  void malformedAggregatesAreRejected() throws IOException {
    byte[] bytes = aggregator.aggregate(STATEMENTS.subList(0, 2)).toBytes();
    assertThat(FileInfo.describe(Files.write(tempDirectory.resolve("aggregate"), bytes)))
        .containsEntry("proofs", 2);
    for (int length : new int[] {0, bytes.length - 1, bytes.length + 1, bytes.length + 2976}) {
      assertThatThrownBy(() -> AggregateProof.decode(Arrays.copyOf(bytes, length)))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("SnarkPack aggregate");
    }
    for (int offset = 0; offset < bytes.length; offset += 124) {
      byte[] corrupt = bytes.clone();
      corrupt[offset] ^= 1;
      assertThatThrownBy(() -> AggregateProof.decode(corrupt))
          .isInstanceOf(BadInputException.class);
    }
  }

  @Test
  void aSmallTruncatedOrInconsistentSrsIsNamed() throws IOException {
    byte[] srs = Files.readAllBytes(srsFile);
    assertThat(FileInfo.describe(srsFile)).containsEntry(FileInfo.KIND, "a SnarkPack SRS");
    assertThatThrownBy(() -> ProverSrs.read(srsFile, 17))
        .hasMessageContainingAll("test.srs", "too small");
    assertThatThrownBy(() -> VerifierSrs.read(InputSource.ofBytes(Arrays.copyOf(srs, 999))))
        .hasMessageContaining("truncated");
    assertThatThrownBy(
            () ->
                new Aggregator(ProverSrs.read(srsFile, 2), SIMULATOR.key(), DEVICE)
                    .aggregate(STATEMENTS))
        .hasMessageContaining("read for 2 proofs, but there are 9");

    srs[Integer.BYTES + 3 * 48] ^= 0x20; // Negates the third power.
    ProverSrs corrupt = ProverSrs.read(InputSource.ofBytes(srs).named("srs"), 2);
    assertThatThrownBy(
            () ->
                new Aggregator(corrupt, SIMULATOR.key(), DEVICE)
                    .aggregate(STATEMENTS.subList(0, 2)))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("srs: is corrupt");
    assertThat(ProverSrs.read(srsFile, 2).isConsistent()).isTrue();
  }

  @Test
  void aForgeableKeyIsRejected() {
    VerifyingKey key = SIMULATOR.key();
    var forgeable =
        new VerifyingKey(key.alpha(), key.beta(), key.gamma(), key.gamma(), key.inputs());
    assertThatThrownBy(() -> new AggregateVerifier(VerifierSrs.read(srsFile), forgeable))
        .hasMessageContaining("forge");
  }

  private static List<List<Element>> getInputs(int count) {
    return new ArrayList<>(
        STATEMENTS.stream().limit(count).map(ProvedStatement::publicInputs).toList());
  }

  private static byte[] readSquared(SegmentReader in) {
    Gt value = Gt.decompress(in.readSlice(Gt.COMPRESSED_BYTES)).orElseThrow();
    return value.multiply(value).compress();
  }

  private static byte[] readIncremented(SegmentReader in, Group group) {
    Point point = in.readCompressedPoint("point", group);
    return new BinaryWriter().compressedPoints(List.of(point.add(group.generator()))).toBytes();
  }
}
