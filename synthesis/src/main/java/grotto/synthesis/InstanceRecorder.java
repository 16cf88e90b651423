package grotto.synthesis;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static grotto.api.circuit.ConstraintSystem.ONE_WIRE;

import grotto.api.circuit.Expression;
import grotto.api.circuit.LinearCombination;
import grotto.api.field.Element;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Records consecutive wires and rows, which become an {@link Instance}.
 *
 * <p>Until the number of inputs is known, wires are identified by handles: auxiliary wire i is i,
 * and input i is ~i. Only the first instance of a repeat keeps its rows. Its siblings keep their
 * imports and a fingerprint of everything else, which must equal the first's.
 */
final class InstanceRecorder implements LinearCombination {
  private static final long HASH_MULTIPLIER = 0x9e37_79b9_7f4a_7c15L;
  private static final int ONE_COLUMN = -1;

  /** A point in the order of allocation: how many inputs and auxiliary wires precede it. */
  record Position(int inputs, int wires) {}

  private final Position start;

  /** Wires between here and {@link #start} belong to other instances of the same repeat. */
  private final Position shared;

  private final @Nullable RowBuilder rows;
  private final Map<Integer, Integer> importColumns = new LinkedHashMap<>();
  private final BitSet fieldWires = new BitSet();
  private int inputs;
  private int wires;
  private long fingerprint;
  private boolean insideFixed;

  InstanceRecorder(Position start, Position shared, @Nullable RowBuilder rows) {
    this.start = start;
    this.shared = shared;
    this.rows = rows;
    importColumns.put(ONE_WIRE, ONE_COLUMN);
  }

  /** Opens a later instance of the repeat whose first instance this finished recorder holds. */
  InstanceRecorder createSibling(int index) {
    return new InstanceRecorder(positionAfter(index), start, null);
  }

  /** Returns the position after {@code count} instances of this size. */
  Position positionAfter(int count) {
    long allInputs = start.inputs + (long) count * inputs;
    long allWires = start.wires + (long) count * wires;
    checkState(
        allInputs + allWires <= Integer.MAX_VALUE,
        "the circuit has %s wires, which exceeds the limit of 2^31 - 1",
        allInputs + allWires);
    return new Position((int) allInputs, (int) allWires);
  }

  boolean matches(InstanceRecorder other) {
    return fingerprint == other.fingerprint && inputs == other.inputs && wires == other.wires;
  }

  /** The columns of the wires that may hold more than a bit. */
  BitSet fieldWires() {
    return fieldWires;
  }

  Instance toInstance(long firstRow, int allInputs) {
    long[] imports =
        importColumns.keySet().stream().mapToLong(h -> h < 0 ? ~h : allInputs + h).toArray();
    return new Instance(firstRow, (long) allInputs + start.wires, imports);
  }

  int allocateInput() {
    checkState(!insideFixed, "a fixed gadget cannot allocate inputs");
    return ~(start.inputs + inputs++);
  }

  int allocateBits(int count) {
    int first = start.wires + wires;
    wires = Math.addExact(first, count) - start.wires;
    return first;
  }

  int allocateFieldWires(int count) {
    mix(wires);
    mix(count);
    if (rows != null) {
      fieldWires.set(wires, wires + count);
    }
    return allocateBits(count);
  }

  boolean wantsRows() {
    return rows != null || !insideFixed;
  }

  <T> T fixed(long structureHash, int[] operands, Supplier<T> gadget) {
    if (insideFixed) {
      return gadget.get();
    }
    mix(structureHash);
    for (int operand : operands) {
      mix(column(operand));
    }
    long before = fingerprint;
    int imports = importColumns.size();
    insideFixed = true;
    T result = gadget.get();
    insideFixed = false;
    checkState(
        importColumns.size() == imports,
        "a fixed gadget read %s wires that are not in operands",
        importColumns.size() - imports);
    fingerprint = before;
    return result;
  }

  void enforce(Expression a, Expression b, Expression c) {
    if (wantsRows()) {
      add(MatrixId.A, a);
      add(MatrixId.B, b);
      add(MatrixId.C, c);
    }
  }

  private void add(MatrixId side, Expression expression) {
    expression.addTo(this);
    mix(HASH_MULTIPLIER);
    if (rows != null) {
      rows.endSide(side);
    }
  }

  @Override
  public LinearCombination addWire(Element coefficient, int wire) {
    int column = column(wire);
    mix((long) coefficient.hashCode() << Integer.SIZE ^ column);
    if (rows != null) {
      rows.add(column, coefficient);
    }
    return this;
  }

  @Override
  public LinearCombination addWire(long coefficient, int shift, int wire) {
    int column = column(wire);
    mix(coefficient * HASH_MULTIPLIER + ((long) shift << Integer.SIZE ^ column));
    if (rows != null) {
      rows.add(column, coefficient, shift);
    }
    return this;
  }

  private int column(int wire) {
    if (wire >= start.wires && wire - start.wires < wires) {
      return wire - start.wires;
    }
    return wire == ONE_WIRE ? ONE_COLUMN : importColumns.computeIfAbsent(wire, this::addImport);
  }

  private int addImport(int wire) {
    boolean ownInput = ~wire >= start.inputs && ~wire < start.inputs + inputs;
    checkArgument(
        ownInput || (wire < 0 ? ~wire < shared.inputs : wire < shared.wires),
        "wire %s belongs to another circuit, or to another instance of a repeat",
        wire);
    return ~importColumns.size();
  }

  private void mix(long value) {
    fingerprint = (Long.rotateLeft(fingerprint, 29) ^ value) * HASH_MULTIPLIER + 1;
  }
}
