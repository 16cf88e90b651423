package grotto.tests.platform;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import grotto.tests.Launcher.Result;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the archive as installed: read-only, in a path with spaces, through a symbolic link. */
class ArchiveIT {
  @TempDir static Path tempDirectory;
  private static Path home;

  @BeforeAll
  static void unpack() throws IOException {
    home = Files.createDirectories(tempDirectory.resolve("my programs/grotto 1"));
    try (DirectoryStream<Path> archives =
        Files.newDirectoryStream(Launcher.DISTRIBUTION.getParent(), "grotto-*.tar.gz")) {
      Path archive = archives.iterator().next();
      Launcher.program("tar", "xzf", archive, "--strip-components=1").in(home).run().succeeds();
    }
    Launcher.program("chmod", "-R", "a-w", home).run().succeeds();
  }

  @AfterAll
  static void allowRemoval() {
    Launcher.program("chmod", "-R", "u+w", home).run().succeeds();
  }

  @Test
  void demoRunsThroughALinkAndWritesToNeitherDirectory(@TempDir Path workingDirectory)
      throws IOException {
    Path link = Files.createDirectory(tempDirectory.resolve("my bin")).resolve("prover");
    Files.createSymbolicLink(link, link.getParent().relativize(home.resolve("bin/grotto")));
    // Permissions do not stop root, so the listing is what shows that nothing was written.
    Launcher listing = Launcher.program("ls", "-lAR", home);
    String before = listing.run().succeeds();

    Result result = Launcher.program(link).in(workingDirectory).run("demo", "--backend", "cpu");

    assertThat(result.succeeds()).contains("H MSM").endsWith("The proof is valid.\n");
    assertThat(result.err()).isEmpty();
    assertThat(listing.run().succeeds()).isEqualTo(before);
    assertThat(workingDirectory).isEmptyDirectory();
  }

  @Test
  void holdsTheDriversNativeLibrariesAndTheManual() {
    assertThat(home.resolve("lib"))
        .isDirectoryContaining("glob:**JCudaDriver*")
        .isDirectoryContaining("glob:**libJOCL*");
    assertThat(home.resolve("README.md")).isRegularFile();
    assertThat(home.resolve("docs/backends.md")).isRegularFile();
  }

  @Test
  void holdsTheLicencesAndANoticeForEveryThirdPartyJar() throws IOException {
    assertThat(home.resolve("LICENSE-MIT")).isNotEmptyFile();
    assertThat(home.resolve("LICENSE-APACHE")).isNotEmptyFile();
    String listedJars =
        Pattern.compile("`([\\w*-]+)`")
            .matcher(Files.readString(home.resolve("NOTICE.md")))
            .results()
            .map(match -> match.group(1).replace("*", ".*"))
            .collect(Collectors.joining("|", "(grotto-.*|", ")\\.jar"));
    assertThat(home.resolve("modules").toFile().list())
        .isNotEmpty()
        .allMatch(name -> name.matches(listedJars), "listed in NOTICE.md");
  }

  @Test
  void completionOffersCommandsAndOptions() {
    assertThat(complete("de")).isEqualTo("demo");
    assertThat(complete("prove --backe")).isEqualTo("--backend");
  }

  private static String complete(String typed) {
    String script =
        """
        . completion/grotto.bash
        COMP_LINE="grotto $1" COMP_WORDS=(grotto $1)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_grotto
        echo "${COMPREPLY[@]}"
        """;
    return Launcher.program("bash", "-c", script, "bash", typed).in(home).run().succeeds().strip();
  }
}
