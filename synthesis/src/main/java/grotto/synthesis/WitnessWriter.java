package grotto.synthesis;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.api.curve.Curve.SCALAR_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Expression;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The constraint system that computes a witness. It writes one range of auxiliary wires directly
 * into the witness; every instance of a repeat gets a writer for its own range.
 */
final class WitnessWriter implements ConstraintSystem {
  private static final String MISMATCH =
      "the circuit allocates other wires than when it was compiled; only its values may change"
          + " (%s: %s, compiled: %s)";

  private final Witness witness;
  private final PrimeField field;
  private final MemorySegment values;
  private final MemorySegment ones;

  /**
   * The instances of the remaining repeats. Null inside a repeat, where another is a plain loop.
   */
  private final @Nullable Iterator<List<Instance>> repeats;

  private final List<Element> inputs = new ArrayList<>();
  private final int endWire;

  /** The word of {@link #ones} that the range before this one may be writing too. */
  private int sharedWord;

  private int wire;

  /** The bits before {@link #wire} in its word, not yet stored. */
  private long pendingBits;

  private long valueOffset;

  private WitnessWriter(
      Witness witness, long from, long to, @Nullable Iterator<List<Instance>> repeats) {
    this.witness = witness;
    this.field = witness.curve().fr();
    this.values = witness.values();
    this.ones = witness.booleanValues().words();
    this.repeats = repeats;
    this.endWire = (int) to;
    seek(from);
  }

  static Witness compute(Shape shape, Circuit circuit, SegmentAllocator memory) {
    MemorySegment values =
        memory.allocate(shape.fieldWireMask().cardinality() * SCALAR_BYTES, Long.BYTES);
    Witness witness =
        new Witness(
            shape.curve(), new BitMask(shape.wireCount(), memory), shape.fieldWireMask(), values);
    Iterator<List<Instance>> repeats = ShapeBuilder.findRepeats(shape).iterator();
    WitnessWriter writer =
        new WitnessWriter(witness, shape.inputCount(), shape.wireCount(), repeats);
    circuit.define(writer);
    writer.finishAt(shape.wireCount());
    checkArgument(
        writer.inputs.size() + 1 == shape.inputCount(),
        MISMATCH,
        "inputs",
        writer.inputs.size() + 1,
        shape.inputCount());
    witness.booleanValues().add(0);
    for (int i = 0; i < writer.inputs.size(); i++) {
      writer.field.write(values, (long) i * SCALAR_BYTES, writer.inputs.get(i));
    }
    return witness;
  }

  @Override
  public PrimeField field() {
    return field;
  }

  /** Inputs are written last, so instances need not know where theirs go; nor are handles read. */
  @Override
  public Variable input(Element value) {
    inputs.add(value);
    return new Variable(ONE_WIRE - inputs.size(), value);
  }

  @Override
  public Variable secret(Element value) {
    int first = skipFieldWires(1);
    field.write(values, valueOffset, value);
    valueOffset += SCALAR_BYTES;
    return new Variable(first, value);
  }

  @Override
  public int allocate(byte[] scalars) {
    int first = skipFieldWires(scalars.length / SCALAR_BYTES);
    MemorySegment.copy(scalars, 0, values, JAVA_BYTE, valueOffset, scalars.length);
    valueOffset += scalars.length;
    return first;
  }

  @Override
  public int allocateBits(long bits, int count) {
    int first = wire;
    long masked = count == Long.SIZE ? bits : bits & ~(-1L << count);
    pendingBits |= masked << first;
    if (advance(count)) {
      pendingBits = masked >>> 1 >>> ~first;
    }
    return first;
  }

  private int skipFieldWires(int count) {
    requireAtMost(
        "field wires", valueOffset / SCALAR_BYTES + count, values.byteSize() / SCALAR_BYTES);
    int first = wire;
    if (advance(count)) {
      pendingBits = 0;
    }
    return first;
  }

  /** Advances by {@code count} wires. If that completes the word, stores it and returns true. */
  private boolean advance(int count) {
    requireAtMost("wires", (long) wire + count, endWire);
    int word = wire >>> 6;
    wire += count;
    if (wire >>> 6 == word) {
      return false;
    }
    if (word == sharedWord) {
      witness.booleanValues().addAll((long) word * Long.SIZE, pendingBits);
    } else {
      ones.setAtIndex(JAVA_LONG, word, pendingBits);
    }
    return true;
  }

  /** Unlike a call of checkArgument, does not box the counts on this hot path. */
  private static void requireAtMost(String name, long count, long compiledCount) {
    if (count > compiledCount) {
      throw new IllegalArgumentException(MISMATCH.formatted(name, count, compiledCount));
    }
  }

  private void seek(long to) {
    wire = (int) to;
    sharedWord = wire >>> 6;
    pendingBits = 0;
    valueOffset = witness.fieldWireMask().rank(to) * SCALAR_BYTES;
  }

  private void finishAt(long expected) {
    checkArgument(wire == expected, MISMATCH, "wires", wire, expected);
    long fieldWires = valueOffset / SCALAR_BYTES;
    long compiled = witness.fieldWireMask().rank(expected);
    checkArgument(fieldWires == compiled, MISMATCH, "field wires", fieldWires, compiled);
    witness.booleanValues().addAll(wire & -Long.SIZE, pendingBits);
  }

  @Override
  public void repeat(int count, Body body) {
    if (repeats == null || count < 2) {
      for (int i = 0; i < count; i++) {
        body.define(this, i);
      }
      return;
    }
    List<Instance> instances = repeats.hasNext() ? repeats.next() : List.of();
    checkArgument(instances.size() == count, MISMATCH, "repeat count", count, instances.size());
    long first = instances.getFirst().firstWire();
    long stride = instances.get(1).firstWire() - first;
    finishAt(first);
    WitnessWriter[] writers = new WitnessWriter[count];
    Parallel.forRanges(
        count,
        1,
        (index, next) -> {
          var writer =
              new WitnessWriter(witness, first + index * stride, first + next * stride, null);
          body.define(writer, (int) index);
          writer.finishAt(writer.endWire);
          writers[(int) index] = writer;
        });
    for (WitnessWriter writer : writers) {
      inputs.addAll(writer.inputs);
    }
    seek(first + count * stride);
  }

  @Override
  public void enforce(Expression a, Expression b, Expression c) {}

  @Override
  public boolean isRecordingConstraints() {
    return false;
  }

  @Override
  public boolean isComputingWitness() {
    return true;
  }
}
