package grotto.prover.format.internal;

import static grotto.api.curve.PointArray.Layout.BIG_ENDIAN;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.VerifyingKey;
import grotto.prover.key.InputRows;
import grotto.prover.key.KeySection;
import grotto.prover.key.KeySections;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/**
 * bellperson's keys on BLS12-381. A {@code .vk} is the start of a {@code .params}, which continues
 * with five counted arrays of points, holds no constraints and may end in a ceremony's record.
 */
public final class ParamsFile {
  static final Curve CURVE = Curve.BLS12_381;

  private static final List<String> ARRAYS = List.of("H", "L", "A", "B in G1", "B in G2");

  private final SegmentReader in;
  private final VerifyingKey verifyingKey;
  private final long verifyingKeyBytes;

  /** Reads the verifying key. */
  public ParamsFile(MemorySegment bytes) {
    if (!startsWithPoint(bytes)) {
      throw new BadInputException(FileKind.BELLPERSON_KEY.describeMismatch(bytes));
    }
    in = new SegmentReader("the key", bytes);
    Point alpha = in.readPoint("alpha", CURVE.g1(), BIG_ENDIAN);
    in.readPoint("beta in G1", CURVE.g1(), BIG_ENDIAN);
    Point beta = in.readPoint("beta", CURVE.g2(), BIG_ENDIAN);
    Point gamma = in.readPoint("gamma", CURVE.g2(), BIG_ENDIAN);
    in.readPoint("delta in G1", CURVE.g1(), BIG_ENDIAN);
    Point delta = in.readPoint("delta", CURVE.g2(), BIG_ENDIAN);
    List<Point> inputs = InputPoints.decode("array IC", readArray("IC"));
    verifyingKey = new VerifyingKey(alpha, beta, gamma, delta, inputs);
    verifyingKeyBytes = in.position();
  }

  public VerifyingKey verifyingKey() {
    return verifyingKey;
  }

  /** Returns the length of the {@code .vk} that the file starts with. */
  public long verifyingKeyBytes() {
    return verifyingKeyBytes;
  }

  /** These files have no magic number, so they are detected by their first point. */
  static boolean startsWithPoint(MemorySegment bytes) {
    int length = CURVE.g1().pointBytes();
    try {
      return bytes.byteSize() >= length
          && new PointArray(CURVE.g1(), BIG_ENDIAN, bytes.asSlice(0, length)).get(0).isOnCurve();
    } catch (InvalidPointException e) {
      return false;
    }
  }

  /** Reads the arrays, once, into a key that takes ownership of {@code memory}. */
  public ProvingKey toKey(Object name, Shape circuit, Arena memory) {
    if (in.remaining() == 0) {
      throw new BadInputException("holds only a verifying key (.vk); proving needs the .params");
    }
    if (circuit.curve() != CURVE) {
      throw new BadInputException("is for " + CURVE + ", but the circuit is on " + circuit.curve());
    }
    requireCount("IC", verifyingKey.inputs().size(), circuit.inputCount());
    Shape shape = InputRows.append(circuit);
    long domainSize = KeyFormat.domainSize(CURVE, shape.rows());
    BitMask inB = shape.computeDensity(MatrixId.B);
    KeySections parts =
        new KeySections(
            readKeySection(name, "H", BitMask.range(domainSize, 0, domainSize - 1)),
            readKeySection(
                name, "L", BitMask.range(shape.wireCount(), shape.inputCount(), shape.wireCount())),
            readKeySection(name, "A", shape.computeDensity(MatrixId.A)),
            readKeySection(name, "B in G1", inB),
            readKeySection(name, "B in G2", inB));
    return new ProvingKey(
        name.toString(), KeyFormat.PARAMS, verifyingKey, parts, () -> shape, memory);
  }

  /** Adds the properties that {@code grotto info} shows for a key. */
  void describe(Map<String, Object> properties) {
    boolean isProvingKey = in.remaining() > 0;
    properties.put(
        FileInfo.KIND, isProvingKey ? "a proving key (.params)" : "a verifying key (.vk)");
    FileInfo.describe(verifyingKey, properties);
    if (isProvingKey) {
      ARRAYS.forEach(name -> properties.put("points of " + name, readArray(name).size()));
      properties.put("bytes after the points", in.remaining());
    }
  }

  private KeySection readKeySection(Object file, String name, BitMask indices) {
    PointArray points = readArray(name);
    requireCount(name, points.size(), indices.cardinality());
    return new KeySection(file + ": array " + name, points, indices);
  }

  private PointArray readArray(String name) {
    Group group = name.endsWith("G2") ? CURVE.g2() : CURVE.g1();
    long length = in.readU32BigEndian() * group.pointBytes();
    return new PointArray(group, BIG_ENDIAN, in.readSlice("array " + name, length));
  }

  private static void requireCount(String array, long actual, long expected) {
    if (actual != expected) {
      throw new BadInputException(
          "is for another circuit: array %s has %s points, and this circuit needs %s"
              .formatted(array, actual, expected));
    }
  }
}
