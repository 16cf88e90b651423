package grotto.synthesis;

import grotto.api.curve.Curve;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.Shape;
import grotto.synthesis.InstanceRecorder.Position;
import grotto.synthesis.RowBuilder.RowChunk;
import java.util.ArrayList;
import java.util.List;

/** Collects a circuit's recorded instances in order, and numbers their wires once all are known. */
final class ShapeBuilder {
  /** A repeat's instances, or a single instance, with the rows that they share. */
  private record Group(List<InstanceRecorder> recorders, List<RowChunk> chunks) {}

  private final Curve curve;
  private final CoefficientDictionary coefficients;
  private final RowBuilder rowBuilder;
  private final List<Group> groups = new ArrayList<>();
  private Position end = new Position(1, 0);

  ShapeBuilder(Curve curve) {
    this.curve = curve;
    coefficients = new CoefficientDictionary(curve.fr());
    rowBuilder = new RowBuilder(curve.fr(), coefficients);
  }

  /** Starts an instance that stores its rows and follows all appended instances. */
  InstanceRecorder open() {
    return new InstanceRecorder(end, end, rowBuilder);
  }

  /** Appends the instance that was opened last, and its siblings. */
  void append(List<InstanceRecorder> recorders) {
    groups.add(new Group(recorders, rowBuilder.drainChunks()));
    end = recorders.getFirst().positionAfter(recorders.size());
  }

  Shape build() {
    BitMask fieldWires = BitMask.range((long) end.inputs() + end.wires(), 1, end.inputs());
    List<Block> blocks = new ArrayList<>();
    long rows = 0;
    for (Group group : groups) {
      long rowsPerInstance = group.chunks.stream().mapToLong(chunk -> chunk.a().rows()).sum();
      long[] fieldColumns = group.recorders.getFirst().fieldWires().toLongArray();
      List<Instance> instances = new ArrayList<>();
      for (InstanceRecorder recorder : group.recorders) {
        Instance instance = recorder.toInstance(rows, end.inputs());
        for (int word = 0; word < fieldColumns.length; word++) {
          fieldWires.addAll(instance.firstWire() + (long) word * Long.SIZE, fieldColumns[word]);
        }
        instances.add(instance);
        rows += rowsPerInstance;
      }
      // A repeat's block stays even without rows, because witnesses find their offsets in it.
      if (rowsPerInstance > 0 || instances.size() > 1) {
        for (RowChunk chunk : group.chunks) {
          blocks.add(new Block(chunk.a(), chunk.b(), chunk.c(), instances));
          instances.replaceAll(
              at -> new Instance(at.firstRow() + chunk.a().rows(), at.firstWire(), at.imports()));
        }
      }
    }
    return new Shape(curve, rows, end.inputs(), fieldWires, coefficients.toScalars(), blocks);
  }

  /** Returns the instances of each repeat in a shape that this class built. */
  static List<List<Instance>> findRepeats(Shape shape) {
    List<List<Instance>> repeats = new ArrayList<>();
    long lastStart = 0;
    for (Block block : shape.blocks()) {
      List<Instance> instances = block.instances();
      // A later chunk of the same repeat starts before the last instance of its first chunk.
      if (instances.size() > 1 && instances.getFirst().firstRow() >= lastStart) {
        repeats.add(instances);
        lastStart = instances.getLast().firstRow();
      }
    }
    return repeats;
  }
}
