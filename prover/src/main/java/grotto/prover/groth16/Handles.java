package grotto.prover.groth16;

import grotto.api.backend.Handle;
import java.util.ArrayDeque;
import java.util.Deque;

/** Handles that are closed together, newest first, even if some fail to close. */
final class Handles implements AutoCloseable {
  private final Deque<Handle> open = new ArrayDeque<>();

  synchronized <T extends Handle> T add(T handle) {
    open.push(handle);
    return handle;
  }

  @Override
  public synchronized void close() {
    RuntimeException failure = null;
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
