package grotto.server.jobs;

import java.time.Duration;

/**
 * The time that a job spent in each stage. {@code witness}, {@code device} and {@code verification}
 * are sums over partitions, which overlap.
 */
public record JobTimes(
    Duration queue,
    Duration keyLoad,
    Duration witness,
    Duration device,
    Duration verification,
    Duration total) {}
