package grotto.backend.gpu.points;

import grotto.api.Checkpoint;
import grotto.api.internal.Parallel;
import grotto.backend.gpu.runtime.Transfers;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Loops over host memory that may be confined to the calling thread. */
final class HostLoops {
  private HostLoops() {}

  /** Like {@link Parallel#forRanges}, but sequential if any of {@code accessed} is confined. */
  static void forRanges(List<MemorySegment> accessed, long count, long grain, Parallel.Range body) {
    if (accessed.stream().allMatch(Transfers::isShared)) {
      Parallel.forRanges(count, grain, body);
      return;
    }
    for (long from = 0; from < count; from += grain) {
      Checkpoint.pass();
      body.run(from, Math.min(count, from + grain));
    }
  }
}
