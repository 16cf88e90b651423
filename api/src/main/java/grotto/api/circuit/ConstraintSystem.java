package grotto.api.circuit;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Where a {@link Circuit} allocates wires and states rank-1 constraints. One implementation records
 * the constraints and another collects the values, so a circuit is written once for both.
 *
 * <p>A constraint system belongs to one thread. The methods from {@link #isRecordingConstraints} on
 * are for gadgets that work in bulk.
 */
public interface ConstraintSystem {
  /** The handle of the wire that always holds 1. */
  int ONE_WIRE = -1;

  /** The field that the wires' values lie in. */
  PrimeField field();

  /** Allocates the next public input. */
  Variable input(Element value);

  /** Allocates the next public input. */
  default Variable input(long value) {
    return input(field().of(value));
  }

  /** Allocates a private wire. Nothing constrains it yet. */
  Variable secret(Element value);

  /** Allocates a private wire. Nothing constrains it yet. */
  default Variable secret(long value) {
    return secret(field().of(value));
  }

  /** Allocates a private wire whose value is computed only for a witness. */
  default Variable secret(Supplier<Element> value) {
    return secret(isComputingWitness() ? value.get() : field().zero());
  }

  /** States that {@code a * b = c}. */
  void enforce(Expression a, Expression b, Expression c);

  /** States that {@code a * 1 = b}. */
  default void enforceEqual(Expression a, Expression b) {
    enforce(a, Expression.ONE, b);
  }

  /**
   * Defines {@code count} instances of one piece of circuit. The result is that of a loop, but the
   * constraints are stored once and the instances run in parallel.
   *
   * <p>An instance must use the constraint system that it is given. It may read any wire allocated
   * before this call, but none of another instance. Instances may differ only in their values and
   * in which earlier wires they read; recording fails if they differ otherwise.
   */
  void repeat(int count, Body body);

  /** Like {@link #repeat}, and returns what the instances return, in order. */
  default <T> List<T> collect(int count, Producer<T> body) {
    var results = new AtomicReferenceArray<T>(count);
    repeat(count, (cs, index) -> results.set(index, body.define(cs, index)));
    return IntStream.range(0, count).mapToObj(results::get).toList();
  }

  /** Whether constraints are being recorded. If not, a gadget need not call {@link #enforce}. */
  boolean isRecordingConstraints();

  /** Whether a witness is being computed. If not, a gadget need not compute values. */
  boolean isComputingWitness();

  /**
   * Allocates up to 64 consecutive private wires that hold the low bits of {@code values}, least
   * significant first. The caller must constrain them.
   *
   * @return the first wire's handle; the others follow it
   */
  int allocateBits(long values, int count);

  /**
   * Allocates a private wire for each canonical scalar in {@code values}. Nothing constrains them
   * yet.
   *
   * @return the first wire's handle; the others follow it
   */
  int allocate(byte[] values);

  /**
   * Runs a gadget whose constraints are a function of {@code form} and {@code operands} alone. That
   * lets the instances of a {@link #repeat} be compared without stating the constraints again.
   *
   * @param structureHash a hash of everything but the operands that the constraints depend on
   * @param operands the handles of all earlier wires that the gadget reads
   */
  default <T> T defineFixedGadget(long structureHash, int[] operands, Supplier<T> gadget) {
    return gadget.get();
  }

  /** One instance of a {@link #repeat}. */
  @FunctionalInterface
  interface Body {
    /** Defines instance {@code index} in {@code cs}. */
    void define(ConstraintSystem cs, int index);
  }

  /**
   * One instance of a {@link #collect}.
   *
   * @param <T> what it hands to the rest of the circuit
   */
  @FunctionalInterface
  interface Producer<T> {
    /** Defines instance {@code index} in {@code cs}. */
    T define(ConstraintSystem cs, int index);
  }
}
