package grotto.backend.gpu.runtime;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Supplier;

/** A least-recently-used cache of precomputed tables. */
public final class LruTableCache<K> {
  private static final int MAX_ENTRIES = 8;

  private final SequencedMap<K, EvictableBuffers> tables = new LinkedHashMap<>();

  /** Pins the table for {@code key}, creating it with {@code factory} on a cache miss. */
  public EvictableBuffers.Pin pin(K key, Supplier<EvictableBuffers> factory) {
    EvictableBuffers table;
    synchronized (this) {
      table = tables.computeIfAbsent(key, _ -> factory.get());
      tables.putLast(key, table);
      if (tables.size() > MAX_ENTRIES) {
        tables.pollFirstEntry().getValue().discard();
      }
    }
    return table.pin();
  }
}
