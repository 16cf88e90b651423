package grotto.backend.gpu.msm;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Streams;
import grotto.api.backend.Bases;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.backend.Msm;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.api.backend.Vector;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.r1cs.BitMask;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.GpuHandle;
import grotto.backend.gpu.source.KernelFile;
import grotto.backend.gpu.vector.GpuVector;
import grotto.backend.gpu.witness.GpuWitness;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Multi-scalar multiplication on a device. Every call is a batch that loads each base once. */
public final class GpuMsm implements Msm {
  /** From this number of bases, a large GPU uses affine chains. */
  private static final long MIN_CHAINED_SIZE = 1 << 17;

  /** Computes one or more MSMs over the bases in [{@code from}, {@code to}). */
  private interface RangeMsm {
    List<Point> compute(Pippenger pippenger, Chunk chunk, long from, long to);
  }

  private final Gpu gpu;

  /** Creates the MSM capability of {@code gpu}. */
  public GpuMsm(Gpu gpu) {
    this.gpu = gpu;
  }

  @Override
  public Bases load(PointArray points, Reuse reuse) {
    return loadBases(points, reuse);
  }

  @Override
  public SparseBases load(PointArray points, BitMask wires, Reuse reuse) {
    checkArgument(
        wires.cardinality() == points.size(),
        "wires has %s set bits, expected %s",
        wires.cardinality(),
        points.size());
    return new GpuSparseBases(gpu, loadBases(points, reuse), wires);
  }

  @Override
  public Point sum(Bases bases, Vector scalars) {
    GpuBases owned = GpuHandle.requireOwned(gpu, bases, GpuBases.class);
    GpuVector vector = requireScalars(owned.group(), owned.size(), scalars);
    RangeMsm sum =
        (pippenger, chunk, from, to) -> {
          try (EvictableBuffers.Pin pin = vector.data().pin()) {
            return List.of(
                pippenger.computeMsm(
                    chunk, Terms.ranges(pin.scalars(0), from, from - chunk.first(), to - from)));
          }
        };
    return computeBatch(owned, owned.size(), 1, List.of(sum)).getFirst();
  }

  @Override
  public Point sumBooleanWires(SparseBases query, DeviceWitness deviceWitness) {
    return sumBooleanWiresBatch(query, List.of(deviceWitness)).getFirst();
  }

  @Override
  public Point multiplyFieldWires(SparseBases query, DeviceWitness deviceWitness) {
    return multiplyFieldWiresBatch(query, List.of(deviceWitness)).getFirst();
  }

  @Override
  public List<Point> sumBooleanWiresBatch(SparseBases query, List<DeviceWitness> batch) {
    GpuSparseBases owned = GpuHandle.requireOwned(gpu, query, GpuSparseBases.class);
    List<BitMask> masks =
        requireWitnesses(owned, batch).stream()
            .map(each -> each.witness().booleanValues())
            .toList();
    RangeMsm sums =
        (pippenger, chunk, from, to) ->
            new BooleanWireSums(gpu, owned, pippenger).compute(masks, chunk, from, to);
    return computeBatch(owned.bases(), 0, batch.size(), List.of(sums));
  }

  @Override
  public List<Point> multiplyFieldWiresBatch(SparseBases query, List<DeviceWitness> batch) {
    GpuSparseBases all = GpuHandle.requireOwned(gpu, query, GpuSparseBases.class);
    List<GpuWitness> witnesses = requireWitnesses(all, batch);
    if (batch.isEmpty()) {
      return List.of();
    }
    List<BitMask> masks = witnesses.stream().map(each -> each.witness().fieldWireMask()).toList();
    GpuSparseBases bases = all.narrowTo(masks);
    List<RangeMsm> msms = new ArrayList<>();
    for (GpuWitness witness : witnesses) {
      msms.add(
          (pippenger, chunk, from, to) ->
              List.of(bases.multiplyFieldWires(pippenger, chunk, from, to, witness)));
    }
    double fieldWireFraction =
        (double) masks.getFirst().cardinality() / Math.max(1, all.wires().size());
    long fieldTermCount = Math.round(fieldWireFraction * bases.bases().size());
    return computeBatch(bases.bases(), fieldTermCount, batch.size(), msms);
  }

  @Override
  public void multiples(Point base, Vector scalars, PointArray out) {
    checkArgument(
        base.group() == out.group(), "base is in %s, expected %s", base.group(), out.group());
    try (EvictableBuffers.Pin pin = requireScalars(out.group(), out.size(), scalars).data().pin()) {
      new FixedBase(gpu, out).multiply(base, pin.scalars(0));
    }
  }

  /** Compiles the MSM kernels in the background while the points are uploaded. */
  private GpuBases loadBases(PointArray points, Reuse reuse) {
    if (!gpu.isOnHost()) {
      List<KernelFile> files =
          new ArrayList<>(List.of(KernelFile.CODEC, KernelFile.ACCUMULATE, KernelFile.REDUCE));
      if (points.size() >= MIN_CHAINED_SIZE) {
        files.add(KernelFile.CHAINS);
      }
      if (reuse == Reuse.MANY) {
        files.add(KernelFile.MULTIPLES);
      }
      files.forEach(file -> gpu.kernels(file, points.group().field()).compileAsync());
      gpu.kernels(KernelFile.DIGITS, points.group().curve().fr()).compileAsync();
      List.of(KernelFile.SORT, KernelFile.SCAN, KernelFile.MASKS)
          .forEach(file -> gpu.kernels(file).compileAsync());
    }
    return new GpuBases(gpu, points, reuse);
  }

  private GpuVector requireScalars(Group group, long points, Vector vector) {
    checkArgument(
        vector.curve() == group.curve(),
        "scalars are on %s, expected %s",
        vector.curve(),
        group.curve());
    checkArgument(
        vector.size() >= points,
        "scalars has %s elements, expected at least %s",
        vector.size(),
        points);
    return GpuVector.of(gpu, vector);
  }

  private List<GpuWitness> requireWitnesses(GpuSparseBases bases, List<DeviceWitness> batch) {
    List<GpuWitness> witnesses = new ArrayList<>();
    for (DeviceWitness handle : batch) {
      witnesses.add(GpuHandle.requireOwned(gpu, handle, GpuWitness.class));
      checkArgument(
          handle.witness().size() == bases.wires().size(),
          "witness has %s wires, expected %s",
          handle.witness().size(),
          bases.wires().size());
    }
    return witnesses;
  }

  /** Returns the {@code resultCount} results of {@code msms}, in order, over all the bases. */
  private List<Point> computeBatch(
      GpuBases bases, long fieldTermCount, int resultCount, List<RangeMsm> msms) {
    Pippenger pippenger = new Pippenger(gpu, bases.group());
    List<Point> totals =
        new ArrayList<>(Collections.nCopies(resultCount, bases.group().infinity()));
    if (resultCount == 0) {
      return totals;
    }
    bases.forEachChunk(
        pippenger.costs(),
        fieldTermCount,
        chunk -> {
          long end = chunk.first() + chunk.size();
          int index = 0;
          for (RangeMsm msm : msms) {
            for (Point part : computeWithSplitting(msm, pippenger, chunk, chunk.first(), end)) {
              totals.set(index, totals.get(index++).add(part));
            }
          }
        });
    return List.copyOf(totals);
  }

  /** Halves the range until it fits in memory, even if another process has just allocated some. */
  private static List<Point> computeWithSplitting(
      RangeMsm msm, Pippenger pippenger, Chunk chunk, long from, long to) {
    try {
      return msm.compute(pippenger, chunk, from, to);
    } catch (InsufficientMemoryException e) {
      if (to - from == 1) {
        throw e;
      }
      long middle = (from + to) / 2;
      List<Point> lower = computeWithSplitting(msm, pippenger, chunk, from, middle);
      List<Point> upper = computeWithSplitting(msm, pippenger, chunk, middle, to);
      return Streams.zip(lower.stream(), upper.stream(), Point::add).toList();
    }
  }
}
