package grotto.server.status;

import grotto.prover.engine.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Assigns different rows to spans that overlap on one device, or on the host. */
final class RowAllocator {
  private final Map<Integer, List<Long>> endsByDevice = new HashMap<>();

  /** Returns the first row of the span's device that is free from the span's start. */
  int allocateRow(Span span) {
    List<Long> ends = endsByDevice.computeIfAbsent(span.device(), _ -> new ArrayList<>());
    for (int row = 0; row < ends.size(); row++) {
      if (ends.get(row) - span.start() <= 0) {
        ends.set(row, span.end());
        return row;
      }
    }
    ends.add(span.end());
    return ends.size() - 1;
  }
}
