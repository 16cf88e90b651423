package grotto.synthesis;

import static java.util.stream.Collectors.joining;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Expression;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;

/** Runs a circuit again to find the code that adds a given row, so that rows need no labels. */
final class RowLocator implements ConstraintSystem {
  private final PrimeField field;
  private final List<Integer> instances = new ArrayList<>();
  private long remainingRows;
  private String sourceLocation = "";

  private RowLocator(PrimeField field, long row) {
    this.field = field;
    this.remainingRows = row;
  }

  /** Returns the row's instances of repeats, if any, and a line for each call that led to it. */
  static String locate(PrimeField field, Circuit circuit, long row) {
    RowLocator locator = new RowLocator(field, row);
    circuit.define(locator);
    return locator.sourceLocation;
  }

  @Override
  public void enforce(Expression a, Expression b, Expression c) {
    if (remainingRows-- == 0) {
      sourceLocation =
          instances.stream().map(index -> ", in instance " + index).collect(joining())
              + StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                  .walk(
                      frames ->
                          frames
                              .takeWhile(frame -> !isEntry(frame))
                              .filter(RowLocator::isCircuitCode)
                              .map(frame -> "\n  at " + describe(frame))
                              .collect(joining()));
    }
  }

  private static boolean isEntry(StackFrame frame) {
    return frame.getDeclaringClass() == RowLocator.class && frame.getMethodName().equals("locate");
  }

  private static boolean isCircuitCode(StackFrame frame) {
    return !ConstraintSystem.class.isAssignableFrom(frame.getDeclaringClass());
  }

  private static String describe(StackFrame frame) {
    return "%s.%s(%s:%s)"
        .formatted(
            frame.getClassName(),
            frame.getMethodName(),
            frame.getFileName(),
            frame.getLineNumber());
  }

  @Override
  public void repeat(int count, Body body) {
    for (int i = 0; i < count; i++) {
      instances.add(i);
      body.define(this, i);
      instances.removeLast();
    }
  }

  @Override
  public PrimeField field() {
    return field;
  }

  @Override
  public Variable input(Element value) {
    return new Variable(0, value);
  }

  @Override
  public Variable secret(Element value) {
    return new Variable(0, value);
  }

  @Override
  public int allocateBits(long values, int count) {
    return 0;
  }

  @Override
  public int allocate(byte[] values) {
    return 0;
  }

  @Override
  public boolean isRecordingConstraints() {
    return remainingRows >= 0;
  }

  @Override
  public boolean isComputingWitness() {
    return false;
  }
}
