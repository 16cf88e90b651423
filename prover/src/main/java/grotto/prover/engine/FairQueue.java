package grotto.prover.engine;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Orders partitions by priority and then age, but serves every eighth by age alone. Not
 * thread-safe.
 */
final class FairQueue<T> {
  private static final int AGE_ORDER_PERIOD = 8;
  private static final Comparator<Partition> BY_AGE =
      Comparator.comparingLong((Partition partition) -> partition.job().sequence())
          .thenComparingInt(Partition::index);
  private static final Comparator<Partition> BY_PRIORITY =
      Comparator.comparing((Partition partition) -> partition.job().priority())
          .reversed()
          .thenComparing(BY_AGE);

  private final NavigableSet<T> byPriority;
  private final NavigableSet<T> byAge;
  private int serveCount;

  FairQueue(Function<T, Partition> partition) {
    byPriority = new TreeSet<>(Comparator.comparing(partition, BY_PRIORITY));
    byAge = new TreeSet<>(Comparator.comparing(partition, BY_AGE));
  }

  void add(T item) {
    byPriority.add(item);
    byAge.add(item);
  }

  void remove(T item) {
    byPriority.remove(item);
    byAge.remove(item);
  }

  /** Removes an item and counts it as served. */
  void serve(T item) {
    remove(item);
    serveCount = (serveCount + 1) % AGE_ORDER_PERIOD;
  }

  @Nullable T peek() {
    return byAge.isEmpty() ? null : getOrder().first();
  }

  /** Returns a copy, in the order for the next item served. */
  List<T> toList() {
    return List.copyOf(getOrder());
  }

  private NavigableSet<T> getOrder() {
    return serveCount == AGE_ORDER_PERIOD - 1 ? byAge : byPriority;
  }
}
