package grotto.server.jobs;

import com.google.common.hash.HashCode;
import grotto.server.errors.ServiceException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps finished jobs for an hour, in bounded memory. When full, it evicts the oldest entry of the
 * largest group, so that a flood of jobs evicts only results of its own group. Not thread-safe.
 */
final class ResultStore {
  private static final long MIN_ENTRY_BYTES = 4096;
  private static final long CAPACITY_BYTES = 4096 * MIN_ENTRY_BYTES;
  private static final long RETENTION_NANOS = Duration.ofHours(1).toNanos();

  /** Failures cost their sender almost nothing, so they are grouped apart from proofs. */
  record GroupKey(String client, JobKind kind, boolean isFailure) {}

  /** A finished job. {@code outcome} is null for circom jobs, whose results are never stored. */
  record StoredJob(
      GroupKey group,
      @Nullable HashCode payloadDigest,
      @Nullable EncodedOutcome outcome,
      long finishNanos) {
    long estimateBytes() {
      if (outcome == null) {
        return MIN_ENTRY_BYTES;
      }
      ServiceException failure = outcome.failure();
      long messageBytes = failure == null ? 0 : 2L * failure.getMessage().length();
      return Math.max(MIN_ENTRY_BYTES, outcome.proofs().remaining() + messageBytes);
    }
  }

  private static final class Group {
    final SequencedSet<String> ids = new LinkedHashSet<>();
    long bytes;
  }

  private final SequencedMap<String, StoredJob> jobs = new LinkedHashMap<>();
  private final Map<GroupKey, Group> groups = new HashMap<>();
  private long totalBytes;

  void put(String id, StoredJob job) {
    remove(id);
    jobs.put(id, job);
    Group group = groups.computeIfAbsent(job.group(), _ -> new Group());
    group.ids.add(id);
    group.bytes += job.estimateBytes();
    totalBytes += job.estimateBytes();
    removeExpired();
    while (totalBytes > CAPACITY_BYTES) {
      remove(
          groups.values().stream()
              .max(Comparator.comparingLong(candidate -> candidate.bytes))
              .orElseThrow()
              .ids
              .getFirst());
    }
  }

  Optional<StoredJob> find(String id) {
    removeExpired();
    return Optional.ofNullable(jobs.get(id));
  }

  private void removeExpired() {
    long now = System.nanoTime();
    while (!jobs.isEmpty() && now - jobs.firstEntry().getValue().finishNanos() > RETENTION_NANOS) {
      remove(jobs.firstEntry().getKey());
    }
  }

  private void remove(String id) {
    StoredJob job = jobs.remove(id);
    if (job != null) {
      totalBytes -= job.estimateBytes();
      groups.computeIfPresent(
          job.group(),
          (_, group) -> {
            group.ids.remove(id);
            group.bytes -= job.estimateBytes();
            return group.ids.isEmpty() ? null : group;
          });
    }
  }
}
