package grotto.server.damocles;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.BadInputException;
import grotto.filecoin.ProofRequest;
import grotto.server.errors.ServiceException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes the ready line, then answers each line of input with one line, in any order. */
public final class DamoclesProcessor {
  private static final Logger LOG = LoggerFactory.getLogger(DamoclesProcessor.class);
  private static final int MAX_PENDING_REQUESTS = 64;

  private final DamoclesStage stage;
  private final Function<ProofRequest, byte[]> prover;
  private final OutputStream out;
  private final int maxLineBytes;
  private final long bytesPerPermit;
  private final Semaphore permits = new Semaphore(MAX_PENDING_REQUESTS);

  /**
   * Creates a processor that stops reading while it holds {@code maxPendingBytes} of requests.
   *
   * @param prover blocks until it returns a proof or throws; it is called concurrently
   */
  public DamoclesProcessor(
      DamoclesStage stage,
      Function<ProofRequest, byte[]> prover,
      OutputStream out,
      long maxPendingBytes) {
    this.stage = stage;
    this.prover = prover;
    this.out = out;
    maxLineBytes = (int) Math.min(ProofRequest.MAX_BYTES, maxPendingBytes);
    bytesPerPermit = Math.max(1, maxPendingBytes / MAX_PENDING_REQUESTS);
  }

  /** Returns when the input has ended and every request has been answered. */
  public void serve(InputStream in) throws IOException {
    writeLine(stage + " processor ready");
    LineReader reader = new LineReader(in, maxLineBytes + 1);
    try (ExecutorService executor = Executors.newCachedThreadPool()) {
      for (byte[] next; (next = reader.readLine()) != null; ) {
        byte[] line = next;
        int permitCount =
            Math.clamp(Math.ceilDiv(line.length, bytesPerPermit), 1, MAX_PENDING_REQUESTS);
        permits.acquireUninterruptibly(permitCount);
        executor.execute(
            () -> {
              try {
                writeLine(answerRequest(line).toString());
              } catch (IOException e) {
                LOG.error("cannot write a reply: {}", e.getMessage());
              } finally {
                permits.release(permitCount);
              }
            });
      }
    }
  }

  private ObjectNode answerRequest(byte[] line) {
    RequestParser parser = new RequestParser(line);
    ObjectNode reply = JsonNodeFactory.instance.objectNode();
    try {
      byte[] proof = prover.apply(parseRequest(parser, line.length));
      reply.put("id", parser.id()).putNull("err_msg");
      ArrayNode bytes =
          stage == DamoclesStage.C2
              ? reply.putObject("output").putArray("proof")
              : reply.putArray("output");
      for (byte value : proof) {
        bytes.add(Byte.toUnsignedInt(value));
      }
    } catch (RuntimeException | Error e) {
      String message = ServiceException.from(e).getMessage();
      LOG.warn("request {} failed: {}", parser.id(), message);
      reply.put("id", parser.id()).put("err_msg", message).putNull("output");
    }
    return reply;
  }

  /** The start of an oversized line is parsed too, for the request's id. */
  private ProofRequest parseRequest(RequestParser parser, int lineBytes) {
    try {
      return parser.parse(stage);
    } catch (BadInputException e) {
      throw lineBytes > maxLineBytes
          ? new BadInputException("the request exceeds the limit of " + maxLineBytes + " bytes")
          : e;
    }
  }

  private synchronized void writeLine(String line) throws IOException {
    out.write((line + "\n").getBytes(UTF_8));
    out.flush();
  }
}
