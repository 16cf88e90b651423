package grotto.prover.format.internal;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static java.nio.charset.StandardCharsets.US_ASCII;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Shape;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.VerifyingKey;
import grotto.prover.key.InputRows;
import grotto.prover.key.KeySection;
import grotto.prover.key.KeySections;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The header and sections of a {@code .zkey}. */
public final class ZkeyFile {
  public static final int PROTOCOL = 1;
  public static final int HEADER = 2;
  public static final int INPUTS = 3;
  public static final int RECORDS = 4;
  public static final int A = 5;
  public static final int B1 = 6;
  public static final int B2 = 7;
  public static final int L = 8;
  public static final int H = 9;
  public static final int CEREMONY = 10;
  public static final int GROTH16 = 1;

  /** In a test key, replaces the 64-byte circuit hash of section 10. */
  static final byte[] TEST_MARK =
      Arrays.copyOf("Grotto test key: no ceremony. Do not deploy.".getBytes(US_ASCII), 64);

  private static final Map<Long, String> OTHER_PROTOCOLS = Map.of(2L, "PLONK", 10L, "FFLONK");
  private static final List<String> SECTION_NAMES =
      List.of(
          "protocol",
          "header",
          "input points",
          "coefficients",
          "A points",
          "B points in G1",
          "B points in G2",
          "C points",
          "H points",
          "contributions");

  /** The counts of section 2. {@code inputs} includes the constant 1. */
  public record Header(Curve curve, int wires, int inputs, long domainSize) {}

  private final SectionTable sections;
  private final Header header;
  private final VerifyingKey verifyingKey;

  /** Reads the section table, the header and the verifying key. */
  public ZkeyFile(MemorySegment bytes) {
    sections = new SectionTable(bytes, FileKind.ZKEY, 1, SECTION_NAMES);
    long protocol = sections.openSection(PROTOCOL).readU32();
    if (protocol != GROTH16) {
      String name = OTHER_PROTOCOLS.getOrDefault(protocol, "protocol " + protocol);
      throw new BadInputException("is a " + name + " key; Grotto proves only Groth16");
    }
    SegmentReader in = sections.openSection(HEADER);
    header = readCounts(in);
    Group g1 = header.curve().g1();
    Group g2 = header.curve().g2();
    Point alpha = in.readPoint("alpha", g1, MONTGOMERY);
    in.readPoint("beta in G1", g1, MONTGOMERY);
    Point beta = in.readPoint("beta", g2, MONTGOMERY);
    Point gamma = in.readPoint("gamma", g2, MONTGOMERY);
    in.readPoint("delta in G1", g1, MONTGOMERY);
    Point delta = in.readPoint("delta", g2, MONTGOMERY);
    SegmentReader inputs = sections.openSection(INPUTS);
    List<Point> points = InputPoints.decode(inputs.name(), readPoints(inputs, g1, header.inputs()));
    verifyingKey = new VerifyingKey(alpha, beta, gamma, delta, points);
  }

  public SectionTable sections() {
    return sections;
  }

  public Header header() {
    return header;
  }

  public VerifyingKey verifyingKey() {
    return verifyingKey;
  }

  /** Returns whether {@code TestSetup} wrote this key. */
  public boolean isTestKey() {
    return sections.hasSection(CEREMONY)
        && sections
                .openSection(CEREMONY)
                .readSlice(TEST_MARK.length)
                .mismatch(MemorySegment.ofArray(TEST_MARK))
            < 0;
  }

  private static Header readCounts(SegmentReader in) {
    Curve curve = in.readCurve(Curve::fq);
    if (in.readCurve(Curve::fr) != curve) {
      throw new BadInputException(in.name() + " has the primes of two different curves");
    }
    int wires = in.readWireCount();
    long inputs = in.readU32() + 1;
    long domainSize = in.readU32();
    VerifyingKey.requireInputs(inputs);
    if (inputs > wires) {
      throw new BadInputException(in.name() + " has more public inputs than wires");
    }
    if (domainSize != KeyFormat.domainSize(curve, domainSize)) {
      throw new BadInputException(in.name() + " has a domain size that is not a power of two");
    }
    return new Header(curve, wires, (int) inputs, domainSize);
  }

  /** Returns a key that takes ownership of {@code memory}, which holds the file. */
  public ProvingKey toKey(Object name, @Nullable Shape circuit, Arena memory) {
    Group g1 = header.curve().g1();
    int wires = header.wires();
    KeySections parts =
        new KeySections(
            readKeySection(name, H, g1, 0, header.domainSize()),
            readKeySection(name, L, g1, header.inputs(), wires),
            readKeySection(name, A, g1, 0, wires),
            readKeySection(name, B1, g1, 0, wires),
            readKeySection(name, B2, header.curve().g2(), 0, wires));
    ZkeyRecords records = new ZkeyRecords(sections.openSection(RECORDS), header);
    Supplier<Shape> shape = () -> InputFiles.withErrorContext(name, () -> records.toShape(memory));
    if (circuit != null) {
      Shape bound = InputRows.append(circuit);
      requireCompatible(bound);
      shape = () -> bound;
    }
    return new ProvingKey(name.toString(), KeyFormat.ZKEY, verifyingKey, parts, shape, memory);
  }

  /** Adds the properties that {@code grotto info} shows for a key. */
  void describe(Map<String, Object> properties) {
    properties.put("curve", header.curve().toString());
    properties.put("wires", header.wires());
    properties.put("public inputs", verifyingKey.publicInputs());
    properties.put("domain size", header.domainSize());
    properties.put(
        "terms in A and B", new ZkeyRecords(sections.openSection(RECORDS), header).count());
    long contributions = 0;
    if (sections.hasSection(CEREMONY)) {
      SegmentReader ceremony = sections.openSection(CEREMONY);
      ceremony.readSlice(TEST_MARK.length);
      contributions = ceremony.readU32();
      properties.put("contributions", contributions);
    }
    if (isTestKey()) {
      properties.put(FileInfo.WARNING, "a key for tests, made with no ceremony; do not deploy it");
    } else if (contributions == 0 || verifyingKey.isForgeable()) {
      properties.put(FileInfo.WARNING, FileInfo.NO_CONTRIBUTION);
    }
  }

  private void requireCompatible(Shape bound) {
    long domainSize = KeyFormat.domainSize(bound.curve(), bound.rows());
    Header expected =
        new Header(bound.curve(), (int) bound.wireCount(), bound.inputCount(), domainSize);
    if (!header.equals(expected)) {
      throw new BadInputException(
          "is for another circuit: it has "
              + formatCounts(header)
              + ", the circuit "
              + formatCounts(expected));
    }
  }

  /** Returns the counts as a phrase for messages. */
  public static String formatCounts(Header header) {
    return "%s wires, %s public inputs and a domain of %s on %s"
        .formatted(header.wires(), header.inputs() - 1, header.domainSize(), header.curve());
  }

  private KeySection readKeySection(Object file, int id, Group group, long from, long to) {
    SegmentReader section = sections.openSection(id);
    PointArray points = readPoints(section, group, to - from);
    return new KeySection(file + ": " + section.name(), points, BitMask.range(to, from, to));
  }

  private static PointArray readPoints(SegmentReader section, Group group, long count) {
    return new PointArray(group, MONTGOMERY, section.readRemaining(count, group.pointBytes()));
  }
}
