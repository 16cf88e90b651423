package grotto.server.status;

import com.google.common.collect.EvictingQueue;
import grotto.prover.engine.Span;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** The latest spans, for the status page. */
public final class Timeline implements Consumer<Span> {
  private final Queue<Span> spans = EvictingQueue.create(1500);

  @Override
  public synchronized void accept(Span span) {
    spans.add(span);
  }

  synchronized List<Span> copySpans() {
    return List.copyOf(spans);
  }
}
