package grotto.tests.filecoin;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each Filecoin command reads what the previous one wrote, whatever the file's name or type. */
class RoundTripIT {
  private static final String SCRIPT =
      """
      set -euo pipefail
      filecoin() { "$GROTTO" filecoin "$@"; }
      keys=--params=$'p\\xc3\\xa4rams [1] *.vk'
      filecoin test-setup wpost-2k "$keys" --backend cpu > /dev/null
      filecoin sample wpost-2k /dev/stdout | tee '@re quest.params' |
        filecoin prove /dev/stdin /dev/stdout "$keys" --backend cpu > ./-proof.json
      wc -c < ./-proof.json
      cat ./-proof.json | filecoin verify '@re quest.params' /dev/stdin "$keys"
      """;

  @Test
  void unusualNamesPipesAndRedirectedStreams(@TempDir Path tempDirectory) {
    Launcher bash =
        Launcher.program("bash", "-c", SCRIPT)
            .in(tempDirectory)
            .with("GROTTO", Launcher.DISTRIBUTION.resolve("bin/grotto"));

    assertThat(bash.run().succeeds().lines().map(String::strip))
        .containsExactly("192", "OK! Valid proof");
  }
}
