package grotto.backend.gpu.msm;

import grotto.api.backend.Bases;
import grotto.api.backend.Reuse;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.GpuHandle;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Validated points. Depending on free device memory, they are a table of shifted copies, a plain
 * resident array, or streamed from the host for each MSM.
 */
final class GpuBases extends GpuHandle implements Bases {
  /** REFERENCE_INDEX in entries.h, which is reserved and exceeds every point index. */
  static final long MAX_POINTS = (1L << 30) - 1;

  private static final int MAX_COPIES = 32;

  /** Tables up to this size are built regardless of the scalar density. */
  private static final long MAX_SMALL_TABLE_POINTS = 1 << 16;

  /** On the host CPU, the cost of building a larger table is not amortized. */
  private static final long MAX_HOST_TABLE_POINTS = 1 << 9;

  private record Table(EvictableBuffers data, int copies) {}

  private final PointLoader loader;
  private final Reuse reuse;
  private @Nullable Table table;

  GpuBases(Gpu gpu, PointArray points, Reuse reuse) {
    super(gpu, createBuffers(new PointLoader(gpu, points)));
    this.loader = new PointLoader(gpu, points);
    this.reuse = reuse;
    initialize(() -> forEachPlainChunk(_ -> {}));
  }

  Group group() {
    return loader.points().group();
  }

  PointArray points() {
    return loader.points();
  }

  long size() {
    return loader.points().size();
  }

  /**
   * Passes every chunk to {@code action}, an MSM with about {@code fieldTermCount} field-valued
   * scalars.
   */
  void forEachChunk(MsmCostModel costs, long fieldTermCount, Consumer<Chunk> action) {
    Table planned = planTable(costs, fieldTermCount);
    Optional<EvictableBuffers.Pin> pinned =
        planned == null ? Optional.empty() : planned.data().tryPin();
    if (planned == null || pinned.isEmpty()) {
      forEachPlainChunk(action);
      return;
    }
    try (EvictableBuffers.Pin pin = pinned.get()) {
      action.accept(new Chunk(pin.get(0), 0, size(), planned.copies()));
    }
  }

  @Override
  public synchronized void close() {
    if (table != null) {
      table.data().close();
    }
    super.close();
  }

  private void forEachPlainChunk(Consumer<Chunk> action) {
    Optional<EvictableBuffers.Pin> pinned = data().tryPin();
    if (pinned.isEmpty()) {
      new PointStream(loader).forEach(action);
      return;
    }
    try (EvictableBuffers.Pin pin = pinned.get()) {
      long part = partSize(loader);
      for (int i = 0; i * part < size(); i++) {
        action.accept(new Chunk(pin.get(i), i * part, Math.min(part, size() - i * part), 1));
      }
    }
  }

  /**
   * Plans a table on the first MSM instead of at load time: by then the rest of the key is
   * allocated and the scalar density is known.
   */
  private synchronized @Nullable Table planTable(MsmCostModel costs, long fieldTermCount) {
    checkOpen();
    boolean dense =
        fieldTermCount > 0 && (size() <= MAX_SMALL_TABLE_POINTS || fieldTermCount >= size() / 4);
    boolean amortizes = !gpu().isOnHost() || size() <= MAX_HOST_TABLE_POINTS;
    if (table == null && reuse == Reuse.MANY && dense && amortizes) {
      // A third of the cache budget leaves equal shares for the key's other sections.
      long maxBytes =
          Math.min(
              gpu().memory().availableCacheBytes() / 3, gpu().properties().maxAllocationBytes());
      long points = Math.min(MAX_POINTS, maxBytes / group().pointBytes());
      int copies =
          costs.chooseCopyCount(fieldTermCount, Math.clamp(points / size(), 1, MAX_COPIES));
      if (copies > 1) {
        int shift = Windows.shift(group().curve().fr().modulus().bitLength(), copies);
        List<Long> sizes = List.of(copies * loader.points().bytes().byteSize());
        Consumer<List<Buffer>> tableLoader = to -> loader.tabulate(copies, shift, to.getFirst());
        table = new Table(new EvictableBuffers(gpu(), Usage.OPTIONAL, sizes, tableLoader), copies);
      }
    }
    return table;
  }

  private static long partSize(PointLoader loader) {
    long maxPoints =
        loader.gpu().properties().maxAllocationBytes() / loader.points().group().pointBytes();
    return Math.min(MAX_POINTS, maxPoints);
  }

  private static EvictableBuffers createBuffers(PointLoader loader) {
    long size = loader.points().size();
    long part = partSize(loader);
    int stride = loader.points().group().pointBytes();
    List<Long> sizes =
        LongStream.range(0, Math.max(1, Math.ceilDiv(size, part)))
            .mapToObj(i -> Math.min(part, size - i * part) * stride)
            .toList();
    return new EvictableBuffers(
        loader.gpu(),
        Usage.OPTIONAL,
        sizes,
        buffers -> {
          for (int i = 0; i < sizes.size(); i++) {
            loader.load(i * part, sizes.get(i) / stride, buffers.get(i));
          }
        });
  }
}
