package grotto.prover.engine;

import static java.util.Objects.requireNonNull;

import grotto.prover.groth16.ProvedStatement;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One proof of a {@link Job}: the engine's unit of work. */
public final class Partition {
  private final Job job;
  private final int index;

  /** Guards the fields below. No other lock is taken, and nothing is called, while it is held. */
  private final Map<Stage, Long> nanosByStage = new EnumMap<>(Stage.class);

  private volatile Stage stage = Stage.KEY;
  private long stageStartNanos = System.nanoTime();
  private int deviceIndex = Span.HOST;
  private volatile String deviceName = "";
  private volatile @Nullable ProvedStatement proof;

  Partition(Job job, int index) {
    this.job = job;
    this.index = index;
  }

  /** Returns the job that this is part of. */
  public Job job() {
    return job;
  }

  /** Returns its index in the job. */
  public int index() {
    return index;
  }

  /** Returns its current stage. */
  public Stage stage() {
    return stage;
  }

  /** Returns the time that it spent in a stage that it has left. */
  public Duration getTimeIn(Stage past) {
    synchronized (nanosByStage) {
      return Duration.ofNanos(nanosByStage.getOrDefault(past, 0L));
    }
  }

  /** Returns the stage in progress, as a span that ends now. */
  public Span getCurrentSpan() {
    synchronized (nanosByStage) {
      int device = stage == Stage.DEVICE ? deviceIndex : Span.HOST;
      return new Span(job.label(), index, stage, device, stageStartNanos, System.nanoTime());
    }
  }

  boolean hasStarted() {
    synchronized (nanosByStage) {
      return stage == Stage.WITNESS || nanosByStage.containsKey(Stage.WITNESS);
    }
  }

  /** Returns the span of the stage that this ends. */
  Span enterStage(Stage next) {
    synchronized (nanosByStage) {
      Span ended = getCurrentSpan();
      nanosByStage.merge(stage, ended.end() - ended.start(), Long::sum);
      stage = next;
      stageStartNanos = ended.end();
      return ended;
    }
  }

  void enterDevice(DeviceWorker device) {
    synchronized (nanosByStage) {
      enterStage(Stage.DEVICE);
      deviceIndex = device.index;
      deviceName = device.name;
    }
  }

  Span succeed(ProvedStatement verified) {
    proof = verified;
    return enterStage(Stage.DONE);
  }

  ProvedStatement proof() {
    return requireNonNull(proof);
  }

  String deviceName() {
    return deviceName;
  }
}
