package grotto.filecoin.vanilla;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import grotto.api.BadInputException;
import grotto.api.internal.Futures;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.StreamReadException;

/**
 * A C1 output, bare or as Lotus and Curio wrap it. A bare output has zeros for the numbers.
 *
 * @param json the whole document, including any wrapper
 */
public record CommitEnvelope(long sector, long sectorSize, ByteBuffer json, boolean isWrapped) {
  private static final String OUTPUT_KEY = "Phase1Out";
  private static final int BUFFER_BYTES = 1 << 16;

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Numbers(
      @JsonProperty("SectorNum") long sector, @JsonProperty("SectorSize") long sectorSize) {}

  record Wrapper(
      @JsonProperty("SectorNum") long sector,
      @JsonProperty(OUTPUT_KEY) ByteBuffer output,
      @JsonProperty("SectorSize") long sectorSize) {}

  /** Reads the wrapper's numbers, skipping the output. */
  public static CommitEnvelope read(ByteBuffer json) {
    boolean isWrapped =
        Json.scanKeys(
                json,
                (key, _) ->
                    switch (key) {
                      case OUTPUT_KEY -> Optional.of(true);
                      case "vanilla_proofs" -> Optional.of(false);
                      default -> Optional.<Boolean>empty();
                    })
            .orElse(false);
    Numbers numbers = isWrapped ? Json.read(json, Numbers.class) : new Numbers(0, 0);
    return new CommitEnvelope(numbers.sector, numbers.sectorSize, json, isWrapped);
  }

  /** Returns the JSON of a wrapped output. */
  public static byte[] wrap(long sector, CommitOutput output, long sectorSize) {
    return Json.write(new Wrapper(sector, ByteBuffer.wrap(Json.write(output)), sectorSize));
  }

  /** Parses the output as a {@link CommitOutput} or a {@link CommitHeader}. */
  public <T> T readOutput(Class<T> type) {
    try {
      return isWrapped ? readWrappedOutput(type) : Json.read(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A second thread decodes the base64 into a pipe, so the output's JSON, which can have 500 MB, is
   * never in memory.
   */
  private <T> T readWrappedOutput(Class<T> type) throws IOException {
    Pipe pipe = Pipe.open();
    CompletableFuture<Void> decoding =
        CompletableFuture.runAsync(
            () -> decodeOutput(pipe.sink()), task -> Thread.ofPlatform().daemon().start(task));
    try (InputStream in = Channels.newInputStream(pipe.source())) {
      try {
        return Json.read(in, type);
      } finally {
        // Invalid base64 ends the stream early, so its error replaces the parser's.
        in.transferTo(OutputStream.nullOutputStream());
        Futures.join(decoding);
      }
    }
  }

  private static int copyBinaryValue(JsonParser value, OutputStream out) {
    try {
      return value.readBinaryValue(out);
    } catch (StreamReadException e) {
      throw new BadInputException(OUTPUT_KEY + " is not a string of valid base64", e);
    }
  }

  private void decodeOutput(Pipe.SinkChannel sink) {
    try (OutputStream out =
        new BufferedOutputStream(Channels.newOutputStream(sink), BUFFER_BYTES)) {
      var _ =
          Json.scanKeys(
              json,
              (key, value) ->
                  key.equals(OUTPUT_KEY)
                      ? Optional.of(copyBinaryValue(value, out))
                      : Optional.empty());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
