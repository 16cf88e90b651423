package grotto.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.server.jobs.ResultStore.GroupKey;
import grotto.server.jobs.ResultStore.StoredJob;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultStoreTest {
  private static final GroupKey SEALS = new GroupKey("10.0.0.1", JobKind.POREP, false);

  private final ResultStore store = new ResultStore();

  private void putJob(String id, GroupKey group, Duration age) {
    store.put(id, new StoredJob(group, null, null, System.nanoTime() - age.toNanos()));
  }

  @ParameterizedTest
  @CsvSource({"10.0.0.2, POREP, false", "10.0.0.1, CIRCOM, false", "10.0.0.1, POREP, true"})
  void floodEvictsOnlyItsOwnOldestResults(String client, JobKind kind, boolean isFailure) {
    putJob("seal", SEALS, Duration.ZERO);
    for (int i = 0; i < 10_000; i++) {
      putJob("flood-" + i, new GroupKey(client, kind, isFailure), Duration.ZERO);
    }
    assertThat(store.find("seal")).isPresent();
    assertThat(IntStream.range(0, 10_000).filter(i -> store.find("flood-" + i).isPresent()))
        .hasSize(4095)
        .endsWith(9999);
  }

  @Test
  void resultsExpireAfterAnHour() {
    putJob("old", SEALS, Duration.ofMinutes(61));
    putJob("recent", SEALS, Duration.ofMinutes(59));
    assertThat(store.find("old")).isEmpty();
    assertThat(store.find("recent")).isPresent();
  }
}
