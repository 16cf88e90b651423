package grotto.app;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import grotto.app.common.ExitCodes;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The application's side of {@code libexec/run-java.sh}. Without the launcher it has no effect. */
final class LauncherProtocol {
  /** Set if the launcher waits for this JVM as its parent process. */
  private static final @Nullable Long LAUNCHER_PID = Long.getLong("grotto.launcherPid");

  /** The launcher translates this to 1, and the JVM's own 1 to 3. */
  private static final int FALSE_STATEMENT_STATUS = 101;

  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
  private static final int STDERR = 2;

  private LauncherProtocol() {}

  /** Call it before anything is written to standard error. */
  static void attach() {
    Integer descriptor = Integer.getInteger("grotto.stderrDescriptor");
    if (descriptor != null) {
      restoreStandardError(descriptor);
    }
    if (LAUNCHER_PID != null) {
      long pid = LAUNCHER_PID;
      Thread.ofPlatform().name("grotto-launcher-monitor").daemon().start(() -> exitAfter(pid));
    }
  }

  /** Returns the process exit status that makes the launcher exit with {@code exitCode}. */
  static int encodeExitCode(int exitCode) {
    return LAUNCHER_PID != null && exitCode == ExitCodes.FALSE_STATEMENT
        ? FALSE_STATEMENT_STATUS
        : exitCode;
  }

  private static void restoreStandardError(int descriptor) {
    Linker linker = Linker.nativeLinker();
    try {
      linker
          .downcallHandle(
              linker.defaultLookup().findOrThrow("dup2"),
              FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT))
          .invoke(descriptor, STDERR);
    } catch (Throwable e) {
      throw new IllegalStateException("dup2(" + descriptor + ", " + STDERR + ") failed", e);
    }
  }

  /** The launcher cannot forward SIGKILL, and an orphaned prover would keep its GPU. */
  private static void exitAfter(long pid) {
    do {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
    } while (ProcessHandle.of(pid).isPresent());
    System.exit(ExitCodes.MACHINE_FAILED);
  }
}
