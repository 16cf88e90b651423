package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.SegmentReader;
import grotto.prover.format.internal.ZkeyFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A mapped {@code .zkey} with its contributions. */
final class CeremonyKey {
  private static final int MAX_CONTRIBUTIONS = 100_000;

  final Path path;
  final ZkeyFile file;
  final Curve curve;
  final Point delta1;
  final Point delta2;
  final PointSection l;
  final PointSection h;
  final byte[] circuitHash;
  final List<ContributionRecord> records = new ArrayList<>();

  private CeremonyKey(Path path, MemorySegment bytes) {
    this.path = path;
    file = new ZkeyFile(bytes);
    ZkeyFile.Header header = file.header();
    curve = header.curve();
    SegmentReader headerSection = file.sections().openSection(ZkeyFile.HEADER);
    headerSection.readCurve(Curve::fq);
    headerSection.readCurve(Curve::fr);
    // Skips three counts, then alpha and beta in G1, then beta and gamma in G2.
    headerSection.readSlice(
        3L * Integer.BYTES + 2L * (curve.g1().pointBytes() + curve.g2().pointBytes()));
    delta1 = headerSection.readPoint("delta in G1", curve.g1(), MONTGOMERY);
    headerSection.readRemaining(1, curve.g2().pointBytes());
    delta2 = file.verifyingKey().delta();
    readPoints(ZkeyFile.A, curve.g1(), header.wires());
    readPoints(ZkeyFile.B1, curve.g1(), header.wires());
    readPoints(ZkeyFile.B2, curve.g2(), header.wires());
    l = readPoints(ZkeyFile.L, curve.g1(), header.wires() - header.inputs());
    h = readPoints(ZkeyFile.H, curve.g1(), header.domainSize());
    file.sections().openSection(ZkeyFile.RECORDS);
    SegmentReader in = file.sections().openSection(ZkeyFile.CEREMONY);
    circuitHash = in.readSlice(TranscriptHasher.HASH_BYTES).toArray(JAVA_BYTE);
    long count = in.readU32();
    if (count > MAX_CONTRIBUTIONS) {
      throw new BadInputException(
          count + " contributions exceed the limit of " + MAX_CONTRIBUTIONS);
    }
    while (records.size() < count) {
      records.add(ContributionRecord.read(in, curve, "contribution " + (records.size() + 1)));
    }
    if (in.remaining() != 0) {
      throw new BadInputException(in.name() + " has extra bytes after " + count + " contributions");
    }
    if (file.isTestKey()) {
      throw new BadInputException(
          "is a test key, which has no ceremony; start from a key that 'groth16 setup' made");
    }
  }

  static CeremonyKey open(Path path, Arena arena) {
    return InputFiles.withErrorContext(path, () -> parse(path, InputFiles.map(path, arena)));
  }

  static CeremonyKey parse(Path path, MemorySegment bytes) {
    return new CeremonyKey(path, bytes);
  }

  MemorySegment getSectionBytes(int id) {
    SegmentReader section = file.sections().openSection(id);
    return section.readSlice(section.remaining());
  }

  /** Returns the part of section 2 that contributions leave unchanged. */
  MemorySegment getHeaderBeforeDelta() {
    MemorySegment header = getSectionBytes(ZkeyFile.HEADER);
    return header.asSlice(0, header.byteSize() - curve.g1().pointBytes() - curve.g2().pointBytes());
  }

  Transcript toTranscript() {
    return new Transcript(
        HexFormat.of().formatHex(circuitHash),
        records.stream().map(ContributionRecord::toContribution).toList());
  }

  private PointSection readPoints(int id, Group group, long count) {
    return PointSection.read(path, file.sections().openSection(id), group, count);
  }
}
