package grotto.synthesis;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Expression;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.Shape;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The constraint system that records a shape. The top level is split at each repeat. Each part, and
 * each instance of a repeat, has its own {@link InstanceRecorder}.
 */
final class ShapeRecorder implements ConstraintSystem {
  private final PrimeField field;

  /** Null inside a repeat, where another repeat is a plain loop. */
  private final @Nullable ShapeBuilder shape;

  /** Null while the instances of a repeat run, and once this recorder's own code has returned. */
  private @Nullable InstanceRecorder current;

  private ShapeRecorder(PrimeField field, @Nullable ShapeBuilder shape, InstanceRecorder instance) {
    this.field = field;
    this.shape = shape;
    this.current = instance;
  }

  static Shape record(Curve curve, Circuit circuit) {
    ShapeBuilder shape = new ShapeBuilder(curve);
    ShapeRecorder recorder = new ShapeRecorder(curve.fr(), shape, shape.open());
    circuit.define(recorder);
    shape.append(List.of(recorder.end()));
    return shape.build();
  }

  @Override
  public PrimeField field() {
    return field;
  }

  @Override
  public Variable input(Element value) {
    return new Variable(requireCurrent().allocateInput(), value);
  }

  @Override
  public Variable secret(Element value) {
    return new Variable(requireCurrent().allocateFieldWires(1), value);
  }

  @Override
  public int allocate(byte[] values) {
    return requireCurrent().allocateFieldWires(values.length / Curve.SCALAR_BYTES);
  }

  @Override
  public int allocateBits(long values, int count) {
    checkArgument(count >= 0 && count <= Long.SIZE, "count must be in [0, 64]: %s", count);
    return requireCurrent().allocateBits(count);
  }

  @Override
  public void enforce(Expression a, Expression b, Expression c) {
    requireCurrent().enforce(a, b, c);
  }

  @Override
  public boolean isRecordingConstraints() {
    return requireCurrent().wantsRows();
  }

  @Override
  public boolean isComputingWitness() {
    return false;
  }

  @Override
  public <T> T defineFixedGadget(long form, int[] operands, Supplier<T> gadget) {
    return requireCurrent().fixed(form, operands, gadget);
  }

  @Override
  public void repeat(int count, Body body) {
    checkArgument(count >= 0, "count must not be negative: %s", count);
    if (shape == null || count < 2) {
      for (int i = 0; i < count; i++) {
        body.define(this, i);
      }
      return;
    }
    shape.append(List.of(end()));
    InstanceRecorder[] instances = new InstanceRecorder[count];
    InstanceRecorder first = define(body, 0, shape.open());
    instances[0] = first;
    Parallel.forRanges(
        count - 1,
        1,
        (_, next) -> {
          int index = (int) next;
          instances[index] = define(body, index, first.createSibling(index));
          checkState(
              instances[index].matches(first),
              "instance %s of a repeat has other constraints than instance 0; use a loop",
              index);
        });
    shape.append(List.of(instances));
    current = shape.open();
  }

  private InstanceRecorder define(Body body, int index, InstanceRecorder instance) {
    ShapeRecorder nested = new ShapeRecorder(field, null, instance);
    body.define(nested, index);
    return nested.end();
  }

  private InstanceRecorder end() {
    InstanceRecorder ended = requireCurrent();
    current = null;
    return ended;
  }

  private InstanceRecorder requireCurrent() {
    if (current == null) {
      throw new IllegalStateException(
          "the body of a repeat must use the constraint system that it is given, and no other");
    }
    return current;
  }
}
