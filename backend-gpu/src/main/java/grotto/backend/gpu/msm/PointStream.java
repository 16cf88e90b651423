package grotto.backend.gpu.msm;

import grotto.api.internal.Futures;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Streams points with double buffering: one chunk is uploaded while the other is processed. */
final class PointStream {
  /** The first upload overlaps no computation, so even points that would fit are split. */
  private static final int MIN_CHUNK_COUNT = 4;

  private static final long MIN_CHUNK_LENGTH = 1 << 20;

  private final PointLoader loader;
  private final Gpu gpu;
  private final long size;
  private final long chunkSize;

  PointStream(PointLoader loader) {
    this.loader = loader;
    gpu = loader.gpu();
    size = loader.points().size();
    long maxBytes =
        Math.min(gpu.memory().scratchBudget() / 3, gpu.properties().maxAllocationBytes());
    long preferredLength = Math.max(Math.ceilDiv(size, MIN_CHUNK_COUNT), MIN_CHUNK_LENGTH);
    long maxLength =
        Math.clamp(maxBytes / loader.points().group().pointBytes(), 1, preferredLength);
    chunkSize = size == 0 ? 0 : Math.ceilDiv(size, Math.ceilDiv(size, maxLength));
  }

  void forEach(Consumer<Chunk> action) {
    long bytes = chunkSize * loader.points().group().pointBytes();
    try (EvictableBuffers even = EvictableBuffers.createWorking(gpu, bytes);
        EvictableBuffers odd = EvictableBuffers.createWorking(gpu, bytes);
        EvictableBuffers.Pin evenPin = even.pin();
        EvictableBuffers.Pin oddPin = odd.pin()) {
      Chunk chunk = createChunk(0, evenPin.get(0));
      load(chunk);
      for (int next = 1; chunk.size() > 0; next++) {
        Chunk nextChunk = createChunk(next, (next % 2 == 0 ? evenPin : oddPin).get(0));
        CompletableFuture<?> loading = gpu.runAsync(loader.points().bytes(), () -> load(nextChunk));
        try {
          action.accept(chunk);
        } finally {
          loading.handle((_, _) -> nextChunk).join();
        }
        Futures.join(loading);
        chunk = nextChunk;
      }
    }
  }

  private Chunk createChunk(int index, Buffer buffer) {
    long first = index * chunkSize;
    return new Chunk(buffer, first, Math.clamp(size - first, 0, chunkSize), 1);
  }

  private void load(Chunk chunk) {
    loader.load(chunk.first(), chunk.size(), chunk.points());
  }
}
