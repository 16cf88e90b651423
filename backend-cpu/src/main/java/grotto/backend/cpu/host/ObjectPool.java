package grotto.backend.cpu.host;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A pool of objects that are expensive to create and that one thread uses at a time. */
public final class ObjectPool<T> {
  private final Supplier<T> factory;
  private final Deque<T> idle = new ConcurrentLinkedDeque<>();

  /** Starts empty. */
  public ObjectPool(Supplier<T> factory) {
    this.factory = factory;
  }

  /** Runs {@code work} with an idle or new instance, which returns to the pool even on failure. */
  public void withInstance(Consumer<T> work) {
    T found = idle.pollFirst();
    T item = found != null ? found : factory.get();
    try {
      work.accept(item);
    } finally {
      idle.addFirst(item);
    }
  }

  /** Removes the idle instances and passes each to {@code disposal}. */
  public void drain(Consumer<T> disposal) {
    for (T item; (item = idle.pollFirst()) != null; ) {
      disposal.accept(item);
    }
  }
}
