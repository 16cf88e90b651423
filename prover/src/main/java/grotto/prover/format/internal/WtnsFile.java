package grotto.prover.format.internal;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.prover.format.internal.SegmentReader.U64;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Witness;
import grotto.prover.groth16.ProvingKey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.Map;

/** The header and values of a {@code .wtns}. Messages name wires, never their values. */
public final class WtnsFile {
  private static final List<String> SECTION_NAMES = List.of("header", "values");
  private static final int VERSION = 2;

  /** A multiple of 64, so that tasks share no word of a mask. */
  private static final int WIRES_PER_TASK = 1 << 14;

  private final Curve curve;
  private final int wireCount;
  private final MemorySegment values;

  /** Reads the header. */
  public WtnsFile(MemorySegment bytes) {
    SectionTable sections = new SectionTable(bytes, FileKind.WTNS, VERSION, SECTION_NAMES);
    SegmentReader header = sections.openSection(1);
    curve = header.readCurve(Curve::fr);
    wireCount = header.readWireCount();
    values = sections.openSection(2).readRemaining(wireCount, SCALAR_BYTES);
  }

  /**
   * Splits 32 little-endian bytes for each wire into boolean and field-valued wires.
   *
   * @throws BadInputException if a value is not below the prime, or the first is not 1
   */
  public static Witness compactWitness(Curve curve, MemorySegment values, SegmentAllocator memory) {
    long wireCount = values.byteSize() / SCALAR_BYTES;
    BitMask ones = new BitMask(wireCount, memory);
    BitMask fieldWires = new BitMask(wireCount, memory);
    Parallel.forRanges(
        wireCount,
        WIRES_PER_TASK,
        (from, to) -> classify(curve, values, from, to, ones, fieldWires));
    if (wireCount == 0 || !ones.get(0)) {
      throw new BadInputException("wire 0 is not the constant 1");
    }
    MemorySegment packed = memory.allocate(fieldWires.cardinality() * SCALAR_BYTES, Long.BYTES);
    Parallel.forRanges(
        wireCount, WIRES_PER_TASK, (from, to) -> pack(values, from, to, fieldWires, packed));
    return new Witness(curve, ones, fieldWires, packed);
  }

  /** Writes {@code witness} to {@code out}. */
  public static void write(Witness witness, AtomicFile out) {
    byte[] header =
        BinaryWriter.container(FileKind.WTNS, VERSION, SECTION_NAMES.size())
            .section(1, new BinaryWriter().prime(witness.curve().fr()).u32(witness.size()))
            .section(2, witness.size() * SCALAR_BYTES)
            .toBytes();
    out.write(0, header);
    Parallel.forRanges(
        witness.size(),
        WIRES_PER_TASK,
        (from, to) ->
            out.write(header.length + from * SCALAR_BYTES, expandWitness(witness, from, to)));
  }

  /** Reads the values into {@code memory}. */
  public Witness toWitness(SegmentAllocator memory) {
    return compactWitness(curve, values, memory);
  }

  /** Adds the properties that {@code grotto info} shows for a witness. */
  void describe(Map<String, Object> properties) {
    properties.put("curve", curve.toString());
    properties.put("wires", wireCount);
  }

  /** Reads the values, after checking the field and wire count against {@code key}. */
  public Witness toWitness(ProvingKey key, SegmentAllocator memory) {
    key.requireCompatible(curve, wireCount);
    return toWitness(memory);
  }

  private static void classify(
      Curve curve, MemorySegment values, long from, long to, BitMask ones, BitMask fieldWires) {
    long primeTop = curve.fr().modulus().shiftRight(3 * Long.SIZE).longValue();
    for (long first = from; first < to; first += Long.SIZE) {
      classifyWord(
          curve, values, first, Math.min(to, first + Long.SIZE), primeTop, ones, fieldWires);
    }
  }

  /** A separate method, so that the JIT has compiled it within the first witness. */
  private static void classifyWord(
      Curve curve,
      MemorySegment values,
      long from,
      long to,
      long primeTop,
      BitMask ones,
      BitMask fieldWires) {
    long oneBits = 0;
    long fieldBits = 0;
    for (long wire = from; wire < to; wire++) {
      long offset = wire * SCALAR_BYTES;
      long low = values.get(U64, offset);
      long top = values.get(U64, offset + 24);
      if ((low >>> 1 | values.get(U64, offset + 8) | values.get(U64, offset + 16) | top) == 0) {
        oneBits |= low << wire;
      } else if (Long.compareUnsigned(top, primeTop) < 0
          || curve.fr().read(values, offset).isPresent()) {
        fieldBits |= 1L << wire;
      } else {
        throw new BadInputException("the value of wire " + wire + " is not below the prime");
      }
    }
    ones.addAll(from, oneBits);
    fieldWires.addAll(from, fieldBits);
  }

  private static void pack(
      MemorySegment values, long from, long to, BitMask fieldWires, MemorySegment packed) {
    long out = fieldWires.rank(from) * SCALAR_BYTES;
    for (long first = from; first < to; first += Long.SIZE) {
      for (long bits = fieldWires.word(first / Long.SIZE); bits != 0; ) {
        int start = Long.numberOfTrailingZeros(bits);
        long length = (long) Long.numberOfTrailingZeros(~(bits >>> start)) * SCALAR_BYTES;
        MemorySegment.copy(values, (first + start) * SCALAR_BYTES, packed, out, length);
        out += length;
        bits &= bits + Long.lowestOneBit(bits);
      }
    }
  }

  private static MemorySegment expandWitness(Witness witness, long from, long to) {
    MemorySegment out = MemorySegment.ofArray(new byte[(int) (to - from) * SCALAR_BYTES]);
    for (long wire = from; wire < to; wire++) {
      long offset = (wire - from) * SCALAR_BYTES;
      if (witness.fieldWireMask().get(wire)) {
        long source = witness.fieldWireMask().rank(wire) * SCALAR_BYTES;
        MemorySegment.copy(witness.values(), source, out, offset, SCALAR_BYTES);
      } else if (witness.booleanValues().get(wire)) {
        out.set(JAVA_BYTE, offset, (byte) 1);
      }
    }
    return out;
  }
}
