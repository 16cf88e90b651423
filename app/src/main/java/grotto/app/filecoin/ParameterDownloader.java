package grotto.app.filecoin;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_PARTIAL;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import grotto.api.BackendException;
import grotto.app.common.Progress;
import grotto.filecoin.PublishedDigests;
import grotto.filecoin.PublishedFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Downloads published files from IPFS gateways. Bytes go to {@code NAME.partial}, from which an
 * interrupted download resumes, and which is renamed only if it has the published digest.
 *
 * @param gateways base URLs that end in a slash, tried in order
 * @param timeout for connecting, and for each read
 */
record ParameterDownloader(List<URI> gateways, Duration timeout) {
  private static final int HTTP_RANGE_NOT_SATISFIABLE = 416;
  private static final int MAX_ATTEMPTS_WITHOUT_PROGRESS = 3;
  private static final Duration RETRY_DELAY = Duration.ofMillis(250);
  private static final int BUFFER_BYTES = 1 << 20;

  /** A failure of the gateway or the network, as opposed to one of the local disk. */
  private static final class GatewayException extends Exception {
    private static final long serialVersionUID = 1;

    GatewayException(String message) {
      super(message);
    }
  }

  /**
   * Downloads {@code file} into {@code directory}, replacing any file of that name.
   *
   * @throws BackendException with each gateway's error, if all of them fail
   */
  void download(PublishedFile file, Path directory, Progress progress)
      throws IOException, InterruptedException {
    Path target = directory.resolve(file.name());
    Path partial = directory.resolve(file.name() + ".partial");
    List<String> errors = new ArrayList<>();
    for (URI gateway : gateways) {
      URI source = gateway.resolve(file.cid());
      try {
        downloadVerified(source, partial, file.digest(), progress);
        Files.move(partial, target, ATOMIC_MOVE);
        return;
      } catch (GatewayException e) {
        errors.add(source + ": " + e.getMessage());
      }
    }
    if (Files.size(partial) == 0) {
      Files.delete(partial);
    }
    throw new BackendException(target + ": download failed: " + String.join("; ", errors));
  }

  static String computeDigest(Path file, Progress progress) throws IOException {
    progress.setStep("computing the digest");
    double totalBytes = (double) Files.size(file);
    AtomicLong doneBytes = new AtomicLong();
    return PublishedDigests.digest(
        file, count -> progress.setFraction(doneBytes.addAndGet(count) / totalBytes));
  }

  private void downloadVerified(URI source, Path partial, String expected, Progress progress)
      throws IOException, GatewayException, InterruptedException {
    try (FileChannel out = FileChannel.open(partial, CREATE, WRITE)) {
      while (true) {
        boolean isResumed = out.size() > 0;
        transferWithRetries(source, out, partial, progress);
        out.force(false);
        String actual = computeDigest(partial, progress);
        if (actual.equals(expected)) {
          return;
        }
        out.truncate(0);
        if (!isResumed) {
          throw new GatewayException("the digest is %s, expected %s".formatted(actual, expected));
        }
      }
    }
  }

  private void transferWithRetries(URI source, FileChannel out, Path partial, Progress progress)
      throws IOException, GatewayException, InterruptedException {
    long maxSize = out.size();
    for (int failures = 0; ; ) {
      try {
        transfer(source, out, partial, progress);
        return;
      } catch (GatewayException e) {
        failures = out.size() > maxSize ? 0 : failures + 1;
        maxSize = Math.max(maxSize, out.size());
        if (failures == MAX_ATTEMPTS_WITHOUT_PROGRESS) {
          throw e;
        }
        Thread.sleep(RETRY_DELAY.multipliedBy(failures));
      }
    }
  }

  /** Appends the missing bytes, or all bytes if the gateway does not support ranges. */
  private void transfer(URI source, FileChannel out, Path partial, Progress progress)
      throws IOException, GatewayException {
    // Unlike HttpClient, this class has a timeout for a body that stalls.
    HttpURLConnection connection = (HttpURLConnection) source.toURL().openConnection();
    connection.setConnectTimeout((int) timeout.toMillis());
    connection.setReadTimeout((int) timeout.toMillis());
    connection.setRequestProperty("Accept", "*/*");
    connection.setRequestProperty("Range", "bytes=" + out.size() + "-");
    try {
      int status = callGateway(connection::getResponseCode);
      if (status == HTTP_RANGE_NOT_SATISFIABLE && out.size() > 0) {
        return;
      }
      String range = String.valueOf(connection.getHeaderField("Content-Range"));
      if (status == HTTP_OK) {
        out.truncate(0);
      } else if (status != HTTP_PARTIAL) {
        throw new GatewayException("HTTP status " + status);
      } else if (!range.startsWith("bytes " + out.size() + "-")) {
        throw new GatewayException("Content-Range does not start at byte " + out.size());
      }
      long length = connection.getContentLengthLong();
      long freeBytes = Files.getFileStore(partial).getUsableSpace();
      if (length > freeBytes) {
        throw new BackendException(
            "%s: needs %d more bytes, and the disk has %d free"
                .formatted(partial, length, freeBytes));
      }
      progress.setStep("downloading");
      append(callGateway(connection::getInputStream), length, out, progress);
    } finally {
      connection.disconnect();
    }
  }

  /** {@code length} is -1 if the gateway did not specify it. */
  private static void append(InputStream in, long length, FileChannel out, Progress progress)
      throws IOException, GatewayException {
    long total = length < 0 ? -1 : out.size() + length;
    out.position(out.size());
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count; (count = callGateway(() -> in.read(buffer))) >= 0; ) {
      for (ByteBuffer bytes = ByteBuffer.wrap(buffer, 0, count); bytes.hasRemaining(); ) {
        out.write(bytes);
      }
      progress.setFraction(Math.max(0, (double) out.position() / total));
    }
    if (out.size() < total) {
      throw new GatewayException("truncated after %d of %d bytes".formatted(out.size(), total));
    }
  }

  private interface NetworkCall<T> {
    T call() throws IOException;
  }

  private static <T> T callGateway(NetworkCall<T> call) throws GatewayException {
    try {
      return call.call();
    } catch (UnknownHostException e) {
      throw new GatewayException("the host name does not resolve");
    } catch (IOException e) {
      throw new GatewayException(String.valueOf(e.getMessage()));
    }
  }
}
