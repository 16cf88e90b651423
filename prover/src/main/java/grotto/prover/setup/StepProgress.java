package grotto.prover.setup;

import grotto.api.Checkpoint;
import java.util.function.DoubleConsumer;

/**
 * The progress of consecutive steps of known cost. Within a step it is estimated at each {@link
 * Checkpoint}, from the speed of the steps before.
 */
final class StepProgress {
  private final double totalCost;
  private final DoubleConsumer listener;
  private double completedCost;
  private long elapsedNanos;

  StepProgress(double totalCost, DoubleConsumer listener) {
    this.totalCost = totalCost;
    this.listener = listener;
  }

  void runStep(double cost, Runnable step) {
    double before = completedCost;
    double costPerNano = elapsedNanos == 0 ? 0 : before / (double) elapsedNanos;
    long start = System.nanoTime();
    Runnable outerHook = Checkpoint.currentHook();
    Checkpoint.runWithHook(
        () -> {
          outerHook.run();
          report(before + Math.min(cost, costPerNano * (double) (System.nanoTime() - start)));
        },
        step);
    elapsedNanos += System.nanoTime() - start;
    completedCost += cost;
    report(completedCost);
  }

  private void report(double cost) {
    listener.accept(Math.min(1, cost / totalCost));
  }
}
