package grotto.backend.cpu.msm;

import static grotto.backend.cpu.field.BatchField.CAPACITY;
import static grotto.backend.cpu.msm.Preconditions.require;

import grotto.api.backend.Bases;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Handle;
import grotto.api.backend.Msm;
import grotto.api.backend.PointVectorOps;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.api.backend.Vector;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Witness;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.host.HostAllocator;
import grotto.backend.cpu.host.HostScalars;
import grotto.backend.cpu.host.ObjectPool;
import grotto.backend.cpu.host.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Multi-scalar multiplication on the host. */
public final class CpuMsm implements Msm {
  private static final int LOAD_GRAIN = 8 * CAPACITY;
  private static final int RESIDENT_POINTS = 1 << 19;

  /** Work on a range of points. */
  private interface Scan {
    void run(PointCodec codec, long from, long to);
  }

  private final Workers workers;
  private final HostAllocator memory;
  private final Consumer<PointArray> onLoad;
  private final ObjectPool<MsmScratch> scratchPool;
  private final ObjectPool<Pippenger> pippengers;

  /** Runs on {@code workers}, and passes points to {@code onLoad} before it loads them. */
  public CpuMsm(
      Workers workers, HostAllocator memory, KernelMode mode, Consumer<PointArray> onLoad) {
    this.workers = workers;
    this.memory = memory;
    this.onLoad = onLoad;
    this.scratchPool = new ObjectPool<>(() -> new MsmScratch(mode));
    this.pippengers = new ObjectPool<>(() -> new Pippenger(workers, scratchPool));
  }

  /** Returns point-vector operations that share this object's threads and working memory. */
  public PointVectorOps newPointVectorOps() {
    return new CpuPointVectorOps(workers, scratchPool);
  }

  @Override
  public Bases load(PointArray points, Reuse reuse) {
    onLoad.accept(points);
    return loadTable(points, BitMask.range(points.size(), 0, points.size()), reuse);
  }

  @Override
  public SparseBases load(PointArray points, BitMask wires, Reuse reuse) {
    require(
        wires.cardinality() == points.size(),
        "wires has %s members, expected %s",
        wires.cardinality(),
        points.size());
    return loadTable(points, wires, reuse);
  }

  /** For one proof, a copy would cost more in fresh pages than its alignment saves. */
  private BaseTable loadTable(PointArray points, BitMask wires, Reuse reuse) {
    BitMask finite = check(points);
    boolean inPlace = reuse == Reuse.ONCE && points.layout() == Layout.MONTGOMERY;
    HostAllocator.Buffer copy =
        memory.allocate(inPlace ? 0 : finite.cardinality() * points.group().pointBytes());
    try {
      if (!inPlace) {
        scan(points, (codec, from, to) -> codec.load(points, from, to, finite, copy.bytes()));
      }
      return new BaseTable(points, copy, wires, finite, reuse);
    } catch (RuntimeException | Error e) {
      copy.close();
      throw e;
    }
  }

  /** Returns the points that are not infinity, if all are on the curve. */
  private BitMask check(PointArray points) {
    BitMask finite = new BitMask(points.size());
    AtomicLong invalid = new AtomicLong(Long.MAX_VALUE);
    scan(
        points,
        (codec, from, to) -> {
          long index = from < invalid.get() ? codec.check(points, from, to, finite) : -1;
          if (index >= 0) {
            invalid.accumulateAndGet(index, Math::min);
          }
        });
    if (invalid.get() < points.size()) {
      throw new InvalidPointException(invalid.get());
    }
    return finite;
  }

  private void scan(PointArray points, Scan scan) {
    for (long first = 0; first < points.size(); first += RESIDENT_POINTS) {
      long start = first;
      PointArray part = points.slice(start, Math.min(RESIDENT_POINTS, points.size() - start));
      workers.forRanges(
          part.size(),
          LOAD_GRAIN,
          (from, to) ->
              scratchPool.withInstance(
                  scratch -> scan.run(scratch.codec(points.group()), start + from, start + to)));
      release(part.bytes());
    }
  }

  /** Unmaps a file's pages, so that a whole key is never resident. */
  private static void release(MemorySegment points) {
    if (points.isMapped() && points.isReadOnly()) {
      points.unload();
    }
  }

  @Override
  public Point sum(Bases bases, Vector scalars) {
    BaseTable table = requireOpen(bases);
    require(
        scalars.size() >= table.wires().size(),
        "scalars has %s elements, expected at least %s",
        scalars.size(),
        table.wires().size());
    return sum(table, table.wires(), HostScalars.bytes(scalars, table.group().curve()));
  }

  @Override
  public Point multiplyFieldWires(SparseBases bases, DeviceWitness deviceWitness) {
    BaseTable table = requireOpen(bases);
    Witness witness = requireCompatible(table, deviceWitness);
    return sum(table, witness.fieldWireMask(), witness.values());
  }

  private Point sum(BaseTable table, BitMask mask, MemorySegment scalars) {
    Point[] total = {table.group().infinity()};
    int terms = table.countTerms(mask, 0, mask.wordCount());
    PrecomputedMultiples multiples =
        table.getOrComputeMultiples(
            terms, () -> PrecomputedMultiples.compute(table, terms, workers, scratchPool, memory));
    pippengers.withInstance(pippenger -> total[0] = pippenger.sum(table, multiples, mask, scalars));
    release(table.points());
    return total[0];
  }

  @Override
  public Point sumBooleanWires(SparseBases bases, DeviceWitness deviceWitness) {
    return sumBooleanWiresBatch(bases, List.of(deviceWitness)).getFirst();
  }

  @Override
  public List<Point> sumBooleanWiresBatch(SparseBases bases, List<DeviceWitness> batch) {
    BaseTable table = requireOpen(bases);
    List<BitMask> masks =
        batch.stream().map(witness -> requireCompatible(table, witness).booleanValues()).toList();
    List<Point> sums = new BooleanSums(workers, scratchPool, table).compute(masks);
    release(table.points());
    return sums;
  }

  @Override
  public void multiples(Point base, Vector scalars, PointArray out) {
    require(base.group() == out.group(), "base is in %s, expected %s", base.group(), out.group());
    require(
        scalars.size() >= out.size(),
        "scalars has %s elements, expected at least %s",
        scalars.size(),
        out.size());
    MemorySegment bytes = HostScalars.bytes(scalars, out.group().curve());
    if (out.size() > 0) {
      new FixedBase(workers, scratchPool, out.group(), out.size())
          .multiply(base, bytes, out, memory);
    }
  }

  private static BaseTable requireOpen(Handle handle) {
    if (!(handle instanceof BaseTable table)) {
      throw new IllegalArgumentException(
          "bases belong to another backend: " + handle.getClass().getName());
    }
    MemorySegment _ = table.points();
    return table;
  }

  private static Witness requireCompatible(BaseTable table, DeviceWitness deviceWitness) {
    Witness witness = deviceWitness.witness();
    require(
        witness.curve() == table.group().curve(),
        "witness is on %s, expected %s",
        witness.curve(),
        table.group().curve());
    require(
        witness.size() == table.wires().size(),
        "witness has %s wires, expected %s",
        witness.size(),
        table.wires().size());
    return witness;
  }
}
