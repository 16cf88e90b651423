package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.prover.format.internal.BinaryWriter;
import grotto.prover.format.internal.FileKind;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.SectionTable;
import grotto.prover.format.internal.SegmentReader;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A mapped {@code .ptau}. Opening it checks the length of every section. */
final class PtauFile {
  static final int HEADER = 1;
  static final int BETA_G2 = 6;
  static final int CONTRIBUTIONS = 7;
  static final int PREPARED_SECTION_COUNT = 11;

  private static final List<String> SECTION_NAMES =
      List.of(
          "header",
          "tau G1",
          "tau G2",
          "alpha tau G1",
          "beta tau G1",
          "beta G2",
          "contributions",
          "unused",
          "unused",
          "unused",
          "unused",
          "Lagrange tau G1",
          "Lagrange tau G2",
          "Lagrange alpha tau G1",
          "Lagrange beta tau G1");

  /**
   * A sequence of powers of τ. A prepared file also has its Lagrange bases of sizes 1, 2, 4, ...,
   * back to back.
   */
  enum Series {
    TAU_G1(2),
    TAU_G2(3),
    ALPHA_TAU_G1(4),
    BETA_TAU_G1(5);

    final int powersId;
    final int lagrangeId;

    Series(int powersId) {
      this.powersId = powersId;
      lagrangeId = powersId + 10;
    }

    Group getGroup(Curve curve) {
      return this == TAU_G2 ? curve.g2() : curve.g1();
    }

    long countPowers(int power) {
      return this == TAU_G1 ? (2L << power) - 1 : 1L << power;
    }

    long getMaxBasisSize(int power) {
      return (this == TAU_G1 ? 2L : 1L) << power;
    }

    long countLagrangePoints(int power) {
      return 2 * getMaxBasisSize(power) - 1;
    }
  }

  final Path path;
  final Curve curve;
  final int power;
  final Point betaG2;
  private final MemorySegment bytes;
  private final SectionTable sections;

  private PtauFile(Path path, MemorySegment bytes) {
    this.path = path;
    this.bytes = bytes;
    sections = new SectionTable(bytes, FileKind.PTAU, 1, SECTION_NAMES);
    SegmentReader header = sections.openSection(HEADER);
    curve = header.readCurve(Curve::fq);
    long storedPower = header.readU32();
    if (storedPower < 1 || storedPower > curve.fr().twoAdicity()) {
      throw new BadInputException(
          "has power %s; %s allows 1 to %s".formatted(storedPower, curve, curve.fr().twoAdicity()));
    }
    power = (int) storedPower;
    betaG2 = sections.openSection(BETA_G2).readPoint("beta", curve.g2(), MONTGOMERY);
    sections.openSection(CONTRIBUTIONS);
    for (Series series : Series.values()) {
      getPowers(series);
      if (isPrepared()) {
        getLagrangeBasis(series, 1);
      }
    }
  }

  static PtauFile open(Path path, Arena arena) {
    return InputFiles.withErrorContext(path, () -> new PtauFile(path, InputFiles.map(path, arena)));
  }

  /** Returns the start of a prepared file, up to the end of its header section. */
  static BinaryWriter encodePreparedHeader(Curve curve, int power) {
    return BinaryWriter.container(FileKind.PTAU, 1, PREPARED_SECTION_COUNT)
        .section(HEADER, new BinaryWriter().prime(curve.fq()).u32(power).u32(power));
  }

  /** Rejects this file unless it is on {@code circuitCurve} and large enough for the domain. */
  void requireCompatible(Curve circuitCurve, long domainSize) {
    if (curve != circuitCurve) {
      throw new BadInputException(
          "%s: is for another curve: it is on %s and the circuit on %s"
              .formatted(path, curve, circuitCurve));
    }
    int requiredPower = Long.numberOfTrailingZeros(domainSize);
    if (power < requiredPower) {
      throw new BadInputException(
          "%s: is too small: it has power %s, and the circuit needs at least %s"
              .formatted(path, power, requiredPower));
    }
  }

  void requirePrepared() {
    if (!isPrepared()) {
      throw new BadInputException(
          path + ": is not prepared for phase 2; run 'powersoftau prepare phase2' on it first");
    }
  }

  /** Rejects a file straight from {@code powersoftau new}, in which τ = 1. */
  void requireContribution() {
    if (getPowers(Series.TAU_G1).getPoint(1).equals(curve.g1().generator())) {
      throw new BadInputException(
          path
              + ": has had no phase-1 contribution, so anyone can forge proofs for its keys; run"
              + " 'snarkjs powersoftau contribute', or for a test pass --allow-test-params"
              + " (in Java, TestParameters.ALLOW)");
    }
  }

  PointSection getPowers(Series series) {
    return readPoints(series.powersId, series, series.countPowers(power));
  }

  PointSection getLagrangeBasis(Series series, long size) {
    return readPoints(series.lagrangeId, series, series.countLagrangePoints(power))
        .slice(size - 1, size);
  }

  MemorySegment getSectionBytes(int id) {
    SegmentReader section = sections.openSection(id);
    return section.readSlice(section.remaining());
  }

  /** Returns the bytes, one point long, that follow the powers of τ in G1; zeros past the end. */
  byte[] readAfterTauG1() {
    MemorySegment powers = getSectionBytes(Series.TAU_G1.powersId);
    MemorySegment rest = bytes.asSlice(powers.address() - bytes.address() + powers.byteSize());
    int length = curve.g1().pointBytes();
    return Arrays.copyOf(
        rest.asSlice(0, Math.min(length, rest.byteSize())).toArray(JAVA_BYTE), length);
  }

  private boolean isPrepared() {
    return sections.hasSection(Series.TAU_G1.lagrangeId);
  }

  private PointSection readPoints(int id, Series series, long count) {
    return PointSection.read(path, sections.openSection(id), series.getGroup(curve), count);
  }
}
