package grotto.server.jobs;

import com.google.common.hash.HashCode;
import grotto.prover.engine.Priority;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an adapter knows of a request besides its statement.
 *
 * @param client identifies the peer, so that one peer's results do not evict another's
 * @param requestId the client's name for the job, or empty
 * @param priority null for the default of the job's kind
 * @param payloadDigest hashes all that determines the statement; called only with a request id
 * @param upload the request's reservation, which the job retains until it ends
 */
public record Submission(
    String client,
    String requestId,
    @Nullable Priority priority,
    Supplier<HashCode> payloadDigest,
    Upload upload) {
  /** Returns a submission with the default priority that no other request can attach to. */
  public static Submission anonymous(String client, Upload upload) {
    return new Submission(client, "", null, () -> HashCode.fromInt(0), upload);
  }
}
