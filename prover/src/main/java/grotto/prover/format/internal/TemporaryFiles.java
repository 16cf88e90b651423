package grotto.prover.format.internal;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Deletes uncommitted outputs when the JVM exits. {@code File.deleteOnExit} never forgets an entry,
 * so it is called only once shutdown has begun. It deletes after every shutdown hook has returned,
 * which lets another hook finish its own output.
 */
final class TemporaryFiles {
  private static final Set<Path> PENDING = new HashSet<>();
  private static boolean hookInstalled;
  private static boolean shuttingDown;

  private TemporaryFiles() {}

  static synchronized void register(Path file) {
    if (!file.getFileSystem().equals(FileSystems.getDefault())) {
      return;
    }
    if (!hookInstalled) {
      hookInstalled = true;
      try {
        Runtime.getRuntime().addShutdownHook(new Thread(TemporaryFiles::scheduleDeletion));
      } catch (IllegalStateException _) {
        shuttingDown = true;
      }
    }
    PENDING.add(file);
    if (shuttingDown) {
      scheduleDeletion();
    }
  }

  static synchronized void unregister(Path file) {
    PENDING.remove(file);
  }

  static synchronized boolean isRegistered(Path file) {
    return PENDING.contains(file);
  }

  private static synchronized void scheduleDeletion() {
    shuttingDown = true;
    PENDING.forEach(file -> file.toFile().deleteOnExit());
    PENDING.clear();
  }
}
