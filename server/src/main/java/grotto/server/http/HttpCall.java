package grotto.server.http;

import com.google.protobuf.ByteString;
import grotto.server.jobs.Upload;
import java.util.concurrent.CompletionStage;

/**
 * A request whose body has arrived.
 *
 * @param client the peer's host
 * @param authorization the Authorization header, or empty
 * @param onEnd completes when the reply has been sent or the client has disconnected
 */
public record HttpCall(
    String client,
    String authorization,
    ByteString body,
    Upload upload,
    CompletionStage<?> onEnd) {}
