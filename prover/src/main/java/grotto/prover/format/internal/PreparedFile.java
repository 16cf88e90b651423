package grotto.prover.format.internal;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.MatrixId;
import grotto.prover.format.internal.KeyLayout.SectionRegion;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.key.KeySection;
import grotto.prover.key.PreparedSections;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A {@code .prepared} file: a header of 256 bytes, the H points and the L points. The page
 * "Prepared keys" of the manual specifies the layout.
 */
public final class PreparedFile {
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 256;
  private static final int DIGEST_BYTES = 32;
  private static final int CHECKSUM_OFFSET = HEADER_BYTES - DIGEST_BYTES;

  /** The header stores an index into this array. */
  private static final @Nullable MatrixId[] OFFSET_MATRICES = {null, MatrixId.A, MatrixId.B};

  /** The dimensions of a file, which fix the positions of its arrays. */
  public record Layout(Curve curve, long domainSize, long wireCount) {
    /** Returns the region of the H points. */
    public SectionRegion h() {
      BitMask rows = BitMask.range(domainSize, 0, domainSize);
      return new SectionRegion(HEADER_BYTES, curve.g1(), MONTGOMERY, rows);
    }

    /** Returns the region of the L points. */
    public SectionRegion l() {
      long position = HEADER_BYTES + domainSize * curve.g1().pointBytes();
      return new SectionRegion(
          position, curve.g1(), MONTGOMERY, BitMask.range(wireCount, 0, wireCount));
    }

    /** Returns the size of the file. */
    public long fileBytes() {
      return HEADER_BYTES + (domainSize + wireCount) * curve.g1().pointBytes();
    }

    /** Returns the H points within the file's content. */
    public PointArray hPoints(MemorySegment file) {
      return allPoints(file).slice(0, domainSize);
    }

    /** Returns the L points within the file's content. */
    public PointArray lPoints(MemorySegment file) {
      return allPoints(file).slice(domainSize, wireCount);
    }

    private PointArray allPoints(MemorySegment file) {
      return new PointArray(curve.g1(), MONTGOMERY, file.asSlice(HEADER_BYTES));
    }

    /** Returns the dimensions for a key. */
    public static Layout of(ProvingKey key) {
      return new Layout(key.curve(), key.domainSize(), key.wireCount());
    }
  }

  private final MemorySegment bytes;
  private final Layout layout;
  private final @Nullable MatrixId offsetMatrix;
  private final byte[] keyDigest;
  private final byte[] circuitDigest;

  /** Reads the header, and checks the file's length against it. */
  PreparedFile(MemorySegment bytes) {
    if (FileKind.detect(bytes) != FileKind.PREPARED) {
      throw new BadInputException(FileKind.PREPARED.describeMismatch(bytes));
    }
    this.bytes = bytes;
    SegmentReader in = new SegmentReader("the header", bytes);
    in.readSlice(FileKind.PREPARED.getMagic().length);
    long version = in.readU32();
    if (version != VERSION) {
      throw new BadInputException(
          "has format version " + version + ", but this release reads version " + VERSION);
    }
    Curve curve = in.readCurve(Curve::fr);
    long domainSize = in.readU32();
    layout = new Layout(curve, domainSize, in.readWireCount());
    long offsets = in.readU32();
    if (offsets >= OFFSET_MATRICES.length
        || domainSize != KeyFormat.domainSize(curve, domainSize)) {
      throw new BadInputException("has a corrupt header");
    }
    offsetMatrix = OFFSET_MATRICES[(int) offsets];
    keyDigest = in.readSlice(DIGEST_BYTES).toArray(JAVA_BYTE);
    circuitDigest = in.readSlice(DIGEST_BYTES).toArray(JAVA_BYTE);
    if (bytes.byteSize() != layout.fileBytes()) {
      throw new BadInputException(
          "has %s bytes, expected %s".formatted(bytes.byteSize(), layout.fileBytes()));
    }
  }

  /** Returns the path of a key's prepared file, whether or not it exists. */
  public static Path pathFor(Path keyFile) {
    return keyFile.resolveSibling(keyFile.getFileName() + ".prepared");
  }

  /**
   * Takes ownership of {@code key}, and returns it with the prepared file beside {@code keyFile}.
   * An absent file leaves the key as it is, and so does an unusable one, with one warning.
   */
  public static ProvingKey attach(ProvingKey key, Path keyFile) {
    Path file = pathFor(keyFile);
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return key;
    }
    try {
      return InputFiles.open(
          file, (bytes, arena) -> new PreparedFile(bytes).attachTo(key, file, arena));
    } catch (BadInputException e) {
      LoggerFactory.getLogger(PreparedFile.class)
          .warn("{}; proving with the plain key until it is prepared again", e.getMessage());
      return key;
    } catch (RuntimeException | Error e) {
      key.close();
      throw e;
    }
  }

  /** Writes the header of a file whose points are complete. */
  public static void writeHeader(AtomicFile out, ProvingKey key, @Nullable MatrixId offsetMatrix) {
    out.write(
        0,
        new BinaryWriter()
            .bytes(FileKind.PREPARED.getMagic())
            .u32(VERSION)
            .prime(key.curve().fr())
            .u32(key.domainSize())
            .u32(key.wireCount())
            .u32(Arrays.asList(OFFSET_MATRICES).indexOf(offsetMatrix))
            .bytes(KeyDigests.digestKey(key))
            .bytes(KeyDigests.digestCircuit(key))
            .toBytes());
    out.write(CHECKSUM_OFFSET, out.<byte[]>readBack(PreparedFile::computeChecksum));
  }

  /** Checks the checksum, and adds the properties that {@code grotto info} shows. */
  void describe(Map<String, Object> properties) {
    requireChecksum();
    properties.put("format version", VERSION);
    properties.put("curve", layout.curve().toString());
    properties.put("wires", layout.wireCount());
    properties.put("domain size", layout.domainSize());
    properties.put("offsets", offsetMatrix == null ? "none" : "matrix " + offsetMatrix);
    properties.put("key digest", HexFormat.of().formatHex(keyDigest));
    properties.put("circuit digest", HexFormat.of().formatHex(circuitDigest));
    properties.put("checksum", "correct");
  }

  private ProvingKey attachTo(ProvingKey key, Path file, Arena memory) {
    if (!layout.equals(Layout.of(key))) {
      throw new BadInputException("is for another circuit than " + key.name());
    }
    if (!Arrays.equals(keyDigest, KeyDigests.digestKey(key))) {
      throw new BadInputException("is for another key than " + key.name());
    }
    if (!Arrays.equals(circuitDigest, KeyDigests.digestCircuit(key))) {
      throw new BadInputException("is for another circuit than " + key.name());
    }
    requireChecksum();
    var h = new KeySection(file + ": array H", layout.hPoints(bytes), layout.h().indices());
    var l = new KeySection(file + ": array L", layout.lPoints(bytes), layout.l().indices());
    key.usePreparedSections(new PreparedSections(file.toString(), h, l, offsetMatrix), memory);
    return key;
  }

  private void requireChecksum() {
    byte[] stored = bytes.asSlice(CHECKSUM_OFFSET, DIGEST_BYTES).toArray(JAVA_BYTE);
    if (!Arrays.equals(stored, computeChecksum(bytes))) {
      throw new BadInputException("is corrupt: its checksum does not match");
    }
  }

  private static byte[] computeChecksum(MemorySegment file) {
    return KeyDigests.digestContent(file.asSlice(0, CHECKSUM_OFFSET), file.asSlice(HEADER_BYTES));
  }
}
