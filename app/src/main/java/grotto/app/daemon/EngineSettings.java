package grotto.app.daemon;

import grotto.api.BadInputException;
import grotto.api.internal.ByteSizes;
import grotto.app.common.Configuration;
import grotto.app.common.Setting;
import grotto.app.common.Values;
import grotto.prover.backends.Backends;
import grotto.prover.engine.Engine;
import grotto.prover.engine.EngineBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** cuzk's keys for memory, devices and the pipeline, translated to the engine's settings. */
public record EngineSettings(Configuration settings) {
  private static final long DEFAULT_MARGIN_BYTES = 5L << 30;
  private static final int DEFAULT_BATCH_WAIT_MILLIS = 10_000;
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6}) *([smh]?)");
  private static final List<Setting> IGNORED_SETTINGS =
      List.of(
          Setting.SORT_BY_TYPE,
          Setting.PIPELINE_ENABLED,
          Setting.SYNTHESIS_CONCURRENCY,
          Setting.SLOT_SIZE,
          Setting.MAX_GPU_QUEUE_DEPTH,
          Setting.PARTITION_WORKERS,
          Setting.PINNED_BUDGET,
          Setting.WORKING_MEMORY_BUDGET,
          Setting.LOG_FORMAT);

  /** Grotto's own keys, which the backends' builder already holds, override cuzk's. */
  public EngineBuilder createBuilder(Backends.Builder backends) {
    for (Setting setting : IGNORED_SETTINGS) {
      if (isSet(setting)) {
        LoggerFactory.getLogger(EngineSettings.class)
            .info("{} has no meaning in Grotto, and is ignored", setting.key());
      }
    }
    if (!isSet(Setting.DEVICES)) {
      backends.devices(settings.list(Setting.GPU_DEVICES, Values::parseCount));
    }
    if (!isSet(Setting.HOST_MEMORY)) {
      backends.hostMemory(computeHostBudget());
    }
    Backends selected = backends.build();
    EngineBuilder engine = Engine.builder(selected);
    if (isSet(Setting.CIRCOM_DIRECTORY) || isSet(Setting.HTTP_LISTEN)) {
      // A circom generator uses one thread, so each thread needs a witness of its own.
      int threadCount = Math.max(2, selected.limits().threads());
      engine.maxConcurrentWitnesses(threadCount).lookahead(threadCount);
    }
    settings
        .get(Setting.EVICTION_MIN_IDLE, EngineSettings::parseDuration)
        .ifPresent(engine::idleTimeout);
    readPositiveCount(Setting.WORKERS_PER_DEVICE).ifPresent(engine::workersPerDevice);
    readPositiveCount(Setting.GPU_THREADS).ifPresent(engine::transferThreads);
    readPositiveCount(Setting.SYNTHESIS_THREADS).ifPresent(engine::witnessThreads);
    readPositiveCount(Setting.SYNTHESIS_LOOKAHEAD).ifPresent(engine::lookahead);
    readPositiveCount(Setting.MAX_PARALLEL_SYNTHESIS).ifPresent(engine::maxConcurrentWitnesses);
    int waitMillis =
        settings.get(Setting.MAX_BATCH_WAIT, Values::parseCount).orElse(DEFAULT_BATCH_WAIT_MILLIS);
    return engine.batches(
        readPositiveCount(Setting.MAX_BATCH_SIZE).orElse(1), Duration.ofMillis(waitMillis));
  }

  private long computeHostBudget() {
    long machineBytes = EngineBuilder.machineBytes();
    // The Java heap is outside the budget, so the margin always covers it.
    long marginBytes =
        Math.max(
            settings
                .get(Setting.SAFETY_MARGIN, Values::parseBytes)
                .orElse(Math.min(DEFAULT_MARGIN_BYTES, machineBytes / 2)),
            Math.min(Runtime.getRuntime().maxMemory(), machineBytes / 2));
    long budget =
        settings
            .get(
                Setting.TOTAL_BUDGET,
                text ->
                    text.equalsIgnoreCase("auto")
                        ? machineBytes - marginBytes
                        : Values.parseBytes(text))
            .orElse(machineBytes - marginBytes);
    if (budget <= 0) {
      throw new BadInputException(
          "memory.total_budget and memory.safety_margin leave nothing of "
              + ByteSizes.formatBytes(machineBytes));
    }
    return Math.min(budget, machineBytes);
  }

  private boolean isSet(Setting setting) {
    return settings.get(setting, text -> text).isPresent();
  }

  /** In cuzk's counts, 0 leaves the choice to the daemon. */
  private Optional<Integer> readPositiveCount(Setting setting) {
    return settings.get(setting, Values::parseCount).filter(count -> count > 0);
  }

  static Duration parseDuration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      throw new BadInputException("'" + text + "' is not a time such as 30s, 5m or 1h");
    }
    return Duration.parse(
        "PT" + parts.group(1) + (parts.group(2).isEmpty() ? "s" : parts.group(2)));
  }
}
