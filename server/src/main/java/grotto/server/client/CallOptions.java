package grotto.server.client;

import grotto.prover.engine.Priority;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The options of one proving call.
 *
 * @param requestId empty to let the daemon choose the job's id
 * @param priority null for the default of the job's kind
 * @param timeout null for no deadline
 */
public record CallOptions(
    String requestId, @Nullable Priority priority, @Nullable Duration timeout) {}
