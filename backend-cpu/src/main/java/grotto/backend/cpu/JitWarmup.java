package grotto.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Limits;
import grotto.api.backend.Reuse;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import grotto.api.r1cs.Witness;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.KernelMode;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Triggers JIT compilation of the code for a large proof while its key loads.
 *
 * <p>Until then the JVM profiles every branch and call in shared counters, and contention on them
 * makes sixteen threads slower than one. So otherwise idle threads run a warm-up first.
 */
record JitWarmup(DeviceInfo info, KernelMode mode, int threads) {
  /** A proof with this many terms in G1 amortizes compiling the vector kernels. */
  private static final int BREAK_EVEN_TERMS = 1 << 17;

  /**
   * Fewer terms amortize only the multiply kernel, and only if the proof outlasts its compilation.
   */
  private static final int PRODUCT_TERMS = 3 << 14;

  private static final long PRODUCT_TERMS_PER_THREAD = 1 << 14;

  private static final int TERMS_PER_FIELD_WIRE = 6;
  private static final int MIN_THREADS = 4;
  private static final int TERMS = 1 << 16;
  private static final int LOG_ROWS = 15;
  private static final int WIRES = 64;

  /** A non-residue in either curve's scalar field. */
  private static final int GENERATOR = 5;

  private static final AtomicBoolean STARTED = new AtomicBoolean();

  void warmUpFor(Witness witness) {
    if (TERMS_PER_FIELD_WIRE * witness.fieldWireMask().cardinality() >= BREAK_EVEN_TERMS) {
      compileKernels(witness.curve());
      Arithmetic.of(witness.curve().fq(), mode).warmUpForExtension();
    }
  }

  void warmUpFor(PointArray bases) {
    Curve curve = bases.group().curve();
    if (bases.size() < BREAK_EVEN_TERMS) {
      if (bases.size() >= Math.max(PRODUCT_TERMS, threads * PRODUCT_TERMS_PER_THREAD)) {
        Arithmetic.of(curve.fq(), mode).warmUpProduct();
      }
      return;
    }
    compileKernels(curve);
    if (bases.group() == curve.g2()) {
      Arithmetic.of(curve.fq(), mode).warmUpForExtension();
    }
    // A mapping, unlike raw memory, fails safely if it is closed during the warm-up.
    if (threads >= MIN_THREADS && bases.bytes().isMapped() && STARTED.compareAndSet(false, true)) {
      runWarmup(device -> runMsm(device, bases.slice(0, TERMS)));
      runWarmup(device -> runQuotient(device, curve));
    }
  }

  private void compileKernels(Curve curve) {
    Arithmetic.of(curve.fq(), mode).warmUpForPoints();
    Arithmetic.of(curve.fr(), mode).warmUpForTransforms();
  }

  private void runWarmup(Consumer<Device> work) {
    Runnable task =
        () -> {
          try (Device device =
              new CpuDevice(info, new Limits(1, Long.MAX_VALUE, Long.MAX_VALUE), mode)) {
            work.accept(device);
          }
        };
    Thread.ofPlatform().name("grotto-warmup").daemon().start(task);
  }

  /** Uses the key's own points, since a new MemorySegment class deoptimizes compiled code. */
  static void runMsm(Device device, PointArray points) {
    Curve curve = points.group().curve();
    try (Bases bases = device.msm().load(points, Reuse.ONCE);
        Vector scalars = device.allocate(curve, points.size())) {
      device.vectors().powers(scalars, curve.fr().one(), curve.fr().of(GENERATOR));
      var _ = device.msm().sum(bases, scalars);
    } catch (InvalidPointException | IllegalStateException _) {
      // The real load reports an invalid point, and the key may be closed at any time.
    }
  }

  static void runQuotient(Device device, Curve curve) {
    PrimeField fr = curve.fr();
    Element shift = fr.of(GENERATOR);
    Witness witness =
        Witness.of(curve, IntStream.range(0, WIRES).mapToObj(wire -> fr.of(wire % 5)).toList());
    try (Arena arena = Arena.ofShared();
        DeviceMatrices matrices = device.vectors().load(newShape(witness, arena));
        DeviceWitness deviceWitness = device.upload(witness);
        Vector rows = device.allocate(curve, 1 << LOG_ROWS)) {
      device.vectors().evaluate(matrices, MatrixId.A, deviceWitness, rows);
      device.vectors().multiply(rows, rows, rows);
      device.ntt().extend(rows, fr.rootOfUnity(GENERATOR, LOG_ROWS), shift);
      device.vectors().combine(rows, shift, rows, shift, rows);
    }
  }

  /** Rows of two terms, which pair every kind of wire with every kind of coefficient. */
  private static Shape newShape(Witness witness, Arena arena) {
    int rows = 1 << LOG_ROWS;
    int[] starts = IntStream.rangeClosed(0, rows).map(row -> 2 * row).toArray();
    int[] terms = IntStream.range(0, 4 * rows).map(i -> i / 2 % (i % 2 == 0 ? WIRES : 3)).toArray();
    var matrix =
        new SparseMatrix(arena.allocateFrom(JAVA_INT, starts), arena.allocateFrom(JAVA_INT, terms));
    Block block = new Block(matrix, matrix, null, List.of(new Instance(0, 0, new long[0])));
    return new Shape(
        witness.curve(), rows, 1, witness.fieldWireMask(), witness.values(), List.of(block));
  }
}
