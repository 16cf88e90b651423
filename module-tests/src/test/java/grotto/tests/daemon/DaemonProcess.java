package grotto.tests.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.engine.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A running {@code grotto serve}, whose output goes to {@code logFile}. */
record DaemonProcess(Process process, Path logFile) implements AutoCloseable {
  /** Starts the process and waits until it is ready. */
  static DaemonProcess start(ProcessBuilder builder, Path logFile) throws IOException {
    Process process = builder.redirectErrorStream(true).redirectOutput(logFile.toFile()).start();
    DaemonProcess daemon = new DaemonProcess(process, logFile);
    Waiting.waitUntil(() -> daemon.readLog().contains("listening on") || !process.isAlive());
    assertThat(process.isAlive()).as(daemon.readLog()).isTrue();
    return daemon;
  }

  String readLog() {
    try {
      return Files.readString(logFile);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends SIGKILL and waits for the exit. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
