package grotto.app.bench;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.api.backend.Vector;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.app.bench.MsmBench.GroupName;
import grotto.prover.backends.OpenDevice;
import grotto.synthesis.CompiledCircuit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@code grotto bench points}. Input point i is x^i·G for a random x. Each result is checked by one
 * MSM, against the same linear map applied to the discrete logarithms.
 */
@Command(
    name = "points",
    description = "Time operations on point vectors, from host memory to host memory.",
    footer = {"%nExample:", "  grotto bench points --operations scale,ntt --sizes 2^16"})
final class PointVectorBench extends Benchmark {
  private static final int NON_RESIDUE = 5;

  enum Operation {
    SCALE,
    ADD,
    NTT,
    TRANSPOSED
  }

  @Option(
      names = "--operations",
      split = ",",
      paramLabel = "NAME",
      description =
          "scale, add, ntt, transposed (default: all). The last uses matrix A of a Poseidon chain.")
  private List<Operation> operations = List.of(Operation.values());

  @Option(names = "--groups", split = ",", paramLabel = "G", description = "g1 (the default), g2.")
  private List<GroupName> groups = List.of(GroupName.G1);

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "N",
      converter = Sizes.class,
      description = "Counts of points, powers of two for ntt (default: 2^12).")
  private List<Long> sizes = List.of(1L << 12);

  @Override
  void run(OpenDevice open) {
    for (long size : operations.contains(Operation.NTT) ? sizes : List.<Long>of()) {
      for (Curve curve : curves) {
        int maxLog = curve.fr().twoAdicity();
        if (Long.bitCount(size) != 1 || size > 1L << maxLog) {
          throw new BadInputException(
              "--sizes must be powers of two up to 2^%d for ntt on %s: %d"
                  .formatted(maxLog, curve, size));
        }
      }
    }
    for (Curve curve : curves) {
      for (GroupName name : groups) {
        for (long size : sizes) {
          for (Operation operation : operations) {
            try (Arena arena = Arena.ofShared()) {
              new Case(open, name == GroupName.G1 ? curve.g1() : curve.g2(), size, operation, arena)
                  .run();
            }
          }
        }
      }
    }
  }

  /** One row. */
  private final class Case {
    private final OpenDevice open;
    private final Device device;
    private final Group group;
    private final Curve curve;
    private final long size;
    private final Operation operation;
    private final Arena arena;
    private final Element x;

    Case(OpenDevice open, Group group, long size, Operation operation, Arena arena) {
      this.open = open;
      this.device = open.device();
      this.group = group;
      this.curve = group.curve();
      this.size = size;
      this.operation = operation;
      this.arena = arena;
      this.x = curve.fr().random(new SplittableRandom());
    }

    void run() {
      if (operation == Operation.TRANSPOSED) {
        timeTransposedProduct();
        return;
      }
      PointArray points = newInputPoints(size + 1);
      PointArray input = points.slice(0, size);
      PointArray out = allocatePoints(size);
      Element one = curve.fr().one();
      try (Vector logarithms = device.allocate(curve, size);
          Vector weights = device.allocate(curve, size)) {
        device.vectors().powers(logarithms, one, x);
        Runnable work;
        if (operation == Operation.SCALE) {
          MemorySegment scalars = arena.allocate(size * SCALAR_BYTES, Long.BYTES);
          logarithms.read(0, scalars);
          device.vectors().multiply(logarithms, logarithms, logarithms);
          work = () -> device.pointVectors().scale(out, input, scalars);
        } else if (operation == Operation.ADD) {
          device.vectors().powers(logarithms, one.add(x), x);
          work = () -> device.pointVectors().add(out, input, points.slice(1, size));
        } else {
          Element root = curve.fr().rootOfUnity(NON_RESIDUE, Long.numberOfTrailingZeros(size));
          device.ntt().evaluate(logarithms, root, one);
          work = () -> device.pointVectors().transform(out, input, root);
        }
        // Σ x^i·out[i] must equal Σ logarithms[i]·input[i].
        device.vectors().powers(weights, one, x);
        time(work, out, computeMsm(input, logarithms), () -> computeMsm(out, weights));
      }
    }

    /** Σ witness[wire]·out[wire] must equal Σ (A·witness)[row]·input[row]. */
    private void timeTransposedProduct() {
      Circuit circuit = new PoseidonChain(size);
      CompiledCircuit compiled = CompiledCircuit.compile(curve, circuit);
      Shape shape = compiled.shape();
      PointArray input = newInputPoints(shape.rows());
      PointArray out = allocatePoints(shape.wireCount());
      BitMask wires = BitMask.range(out.size(), 0, out.size());
      try (DeviceWitness witness = device.upload(compiled.witness(circuit));
          DeviceMatrices matrices = device.vectors().load(shape);
          Vector rows = device.allocate(curve, shape.rows())) {
        device.vectors().evaluate(matrices, MatrixId.A, witness, rows);
        time(
            () -> device.pointVectors().addTransposedProduct(out, shape, MatrixId.A, input),
            out,
            computeMsm(input, rows),
            () -> {
              try (SparseBases bases = device.msm().load(out, wires, Reuse.ONCE)) {
                Point fieldPart = device.msm().multiplyFieldWires(bases, witness);
                return fieldPart.add(device.msm().sumBooleanWires(bases, witness));
              }
            });
      }
    }

    private void time(Runnable work, PointArray out, Point expected, Supplier<Point> actual) {
      String name = "points " + group + " " + operation.name().toLowerCase(Locale.ROOT);
      Session.Runs<PointArray> runs =
          session.time(
              () -> {
                work.run();
                return out;
              },
              _ -> {
                if (!expected.equals(actual.get())) {
                  throw new BackendException(
                      "%s gave a wrong result for %s of size %d"
                          .formatted(open.backend(), name, size));
                }
                out.bytes().fill((byte) 0);
              });
      session.report(runs.toRow(name, size, open.backend(), Map.of()));
    }

    private Point computeMsm(PointArray points, Vector scalars) {
      try (Bases bases = device.msm().load(points, Reuse.ONCE)) {
        return device.msm().sum(bases, scalars);
      }
    }

    private PointArray newInputPoints(long count) {
      PointArray points = allocatePoints(count);
      MsmBench.generatePoints(device, points, x);
      return points;
    }

    private PointArray allocatePoints(long count) {
      return PointArray.allocate(group, PointArray.Layout.MONTGOMERY, count, arena);
    }
  }
}
