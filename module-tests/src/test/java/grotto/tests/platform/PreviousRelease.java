package grotto.tests.platform;

import grotto.api.internal.UserDirectories;
import grotto.tests.Launcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The libraries of the previous release, built once from this repository's history. */
final class PreviousRelease {
  /** Release 0.1.0. After a release, set this to its commit and empty the accepted API changes. */
  private static final String COMMIT = "b1567bd6d6c58a10338ee0cb41e6ee4cd0a2332d";

  static final List<String> MODULES = List.of("api", "synthesis", "prover", "filecoin");

  private static final String BUILD_SCRIPT =
      """
      rm -rf "$2" && mkdir -p "$2"
      git cat-file -e "$1" || git fetch --quiet --unshallow
      git archive "$1" | tar -x -C "$2"
      "$2/build" -B -q -pl "$3" compile
      touch "$2/built"
      """;

  private PreviousRelease() {}

  /** Returns the release's source tree, in which each of {@link #MODULES} is compiled. */
  static synchronized Path getOrBuild() {
    Path root = UserDirectories.cache().resolveSibling("grotto-ci").resolve(COMMIT);
    if (!Files.exists(root.resolve("built"))) {
      Launcher.program("bash", "-eo", "pipefail", "-c", BUILD_SCRIPT, "bash")
          .in(Launcher.ROOT)
          .run(COMMIT, root, String.join(",", MODULES))
          .succeeds();
    }
    return root;
  }
}
