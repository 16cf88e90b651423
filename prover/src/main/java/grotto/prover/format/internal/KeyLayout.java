package grotto.prover.format.internal;

import static grotto.api.curve.PointArray.Layout.BIG_ENDIAN;
import static grotto.api.curve.PointArray.Layout.MONTGOMERY;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.prover.groth16.KeyFormat;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** For a setup: writes all of a key's file but its arrays of points, and returns their regions. */
public final class KeyLayout {
  /** The single points of a key. The digit is the group, where there are two. */
  public record Header(
      Point alpha, Point beta1, Point beta2, Point gamma, Point delta1, Point delta2) {
    private List<Point> inFileOrder() {
      return List.of(alpha, beta1, beta2, gamma, delta1, delta2);
    }
  }

  /**
   * The file range at {@code position} with a point of each member of {@code indices}: wires, or
   * rows for H.
   */
  public record SectionRegion(
      long position, Group group, PointArray.Layout layout, BitMask indices) {}

  /** The region of each array. */
  public record SectionRegions(
      SectionRegion inputs,
      SectionRegion h,
      SectionRegion l,
      SectionRegion a,
      SectionRegion b1,
      SectionRegion b2) {}

  private record PendingWrite(long position, MemorySegment bytes) {}

  private final Shape shape;
  private final Curve curve;
  private final long domainSize;
  private final BitMask inputs;
  private final BitMask auxiliary;
  private final List<PendingWrite> pendingWrites = new ArrayList<>();
  private long end;

  private KeyLayout(Shape shape) {
    this.shape = shape;
    curve = shape.curve();
    domainSize = KeyFormat.domainSize(curve, shape.rows());
    inputs = BitMask.range(shape.wireCount(), 0, shape.inputCount());
    auxiliary = BitMask.range(shape.wireCount(), shape.inputCount(), shape.wireCount());
  }

  /**
   * Starts a key, after checking that the disk can hold all of it.
   *
   * @param shape the circuit with its input rows
   */
  public static SectionRegions write(
      KeyFormat format, Shape shape, Header points, AtomicFile file) {
    KeyLayout layout = new KeyLayout(shape);
    return format == KeyFormat.ZKEY
        ? layout.writeZkey(points, file)
        : layout.writeParams(points, file);
  }

  private SectionRegions writeZkey(Header points, AtomicFile file) {
    long records = ZkeyRecords.count(shape);
    if (records >>> Integer.SIZE != 0) {
      throw new BadInputException(records + " terms are more than a .zkey can count");
    }
    BitMask all = BitMask.range(shape.wireCount(), 0, shape.wireCount());
    BinaryWriter header =
        new BinaryWriter()
            .prime(curve.fq())
            .prime(curve.fr())
            .u32(shape.wireCount())
            .u32(shape.inputCount() - 1)
            .u32(domainSize)
            .points(MONTGOMERY, points.inFileOrder());
    enqueue(
        BinaryWriter.container(FileKind.ZKEY, 1, ZkeyFile.CEREMONY)
            .section(ZkeyFile.PROTOCOL, new BinaryWriter().u32(ZkeyFile.GROTH16))
            .section(ZkeyFile.HEADER, header));
    enqueue(
        new BinaryWriter()
            .section(ZkeyFile.RECORDS, Integer.BYTES + records * ZkeyRecords.BYTES)
            .u32(records));
    long recordsOffset = end;
    end += records * ZkeyRecords.BYTES;
    // The order is that of snarkjs, so that the initial keys of both tools are identical.
    SectionRegion inputRegion = reserveSection(ZkeyFile.INPUTS, curve.g1(), inputs);
    SectionRegion h =
        reserveSection(ZkeyFile.H, curve.g1(), BitMask.range(domainSize, 0, domainSize));
    SectionRegion l = reserveSection(ZkeyFile.L, curve.g1(), auxiliary);
    SectionRegion a = reserveSection(ZkeyFile.A, curve.g1(), all);
    SectionRegion b1 = reserveSection(ZkeyFile.B1, curve.g1(), all);
    SectionRegion b2 = reserveSection(ZkeyFile.B2, curve.g2(), all);
    enqueue(
        new BinaryWriter()
            .section(ZkeyFile.CEREMONY, new BinaryWriter().bytes(ZkeyFile.TEST_MARK).u32(0)));
    flushPendingWrites(file);
    ZkeyRecords.write(shape, file, recordsOffset);
    return new SectionRegions(inputRegion, h, l, a, b1, b2);
  }

  private SectionRegions writeParams(Header points, AtomicFile file) {
    if (curve != ParamsFile.CURVE) {
      throw new BadInputException("a .params is always on " + ParamsFile.CURVE + "; use a .zkey");
    }
    BitMask inB = shape.computeDensity(MatrixId.B);
    enqueue(new BinaryWriter().points(BIG_ENDIAN, points.inFileOrder()));
    SectionRegions regions =
        new SectionRegions(
            reserveArray(curve.g1(), inputs),
            reserveArray(curve.g1(), BitMask.range(domainSize, 0, domainSize - 1)),
            reserveArray(curve.g1(), auxiliary),
            reserveArray(curve.g1(), shape.computeDensity(MatrixId.A)),
            reserveArray(curve.g1(), inB),
            reserveArray(curve.g2(), inB));
    flushPendingWrites(file);
    return regions;
  }

  private SectionRegion reserveSection(int id, Group group, BitMask indices) {
    enqueue(new BinaryWriter().section(id, indices.cardinality() * group.pointBytes()));
    return reserve(group, MONTGOMERY, indices);
  }

  private SectionRegion reserveArray(Group group, BitMask indices) {
    enqueue(new BinaryWriter().u32BigEndian(indices.cardinality()));
    return reserve(group, BIG_ENDIAN, indices);
  }

  private SectionRegion reserve(Group group, PointArray.Layout layout, BitMask indices) {
    SectionRegion region = new SectionRegion(end, group, layout, indices);
    end += indices.cardinality() * group.pointBytes();
    return region;
  }

  private void enqueue(BinaryWriter bytes) {
    pendingWrites.add(new PendingWrite(end, MemorySegment.ofArray(bytes.toBytes())));
    end += pendingWrites.getLast().bytes().byteSize();
  }

  private void flushPendingWrites(AtomicFile file) {
    file.requireFreeSpace(end);
    pendingWrites.forEach(pending -> file.write(pending.position(), pending.bytes()));
  }
}
