package grotto.app.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
  @TempDir Path tempDirectory;

  private Configuration readConfiguration(String toml, Map<String, String> environment)
      throws IOException {
    return new Configuration(
        Optional.of(Files.writeString(tempDirectory.resolve("grotto.toml"), toml)), environment);
  }

  @Test
  void aFlagOverridesTheEnvironmentWhichOverridesTheFile() throws IOException {
    Configuration settings =
        readConfiguration(
            "\ufeffthreads = 1\r\nbackend = 'file'\r\ndevices = [0, 2]\r\n[logging]\r\nlevel = \"info\"\r\n",
            Map.of("GROTTO_THREADS", "2", "GROTTO_BACKEND", "variable", "GROTTO_DEVICES", ""));
    settings.override(Setting.THREADS, "--threads", "3");

    assertThat(settings.get(Setting.THREADS, Values::parseCount)).contains(3);
    assertThat(settings.get(Setting.BACKEND, name -> name)).contains("variable");
    assertThat(settings.list(Setting.DEVICES, Values::parseCount)).containsExactly(0, 2);
    assertThat(settings.get(Setting.LOG_LEVEL, Logging::parseLevel)).contains("info");
    assertThat(settings.get(Setting.HOST_MEMORY, Values::parseBytes)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          bakend = 'cpu' | unknown key 'bakend'; choose from backend, devices, threads
          [loging] | [logging]
          logging.levl = 'info' | unknown key 'logging.levl'; choose from level
          logging = 'info' | unknown key 'logging'
          threads = -1 | threads: '-1' is not a non-negative integer
          threads = 1.5 | threads: '1.5'
          threads = [1, 2] | threads: '1,2'
          threads = [[1]] | threads: expected a value
          threads\u00a0= 4 | line 1: not TOML: it contains U+00A0 NO-BREAK SPACE
          backend = \u201ccpu\u201d | U+201C LEFT DOUBLE QUOTATION MARK
          threads 4 | line 1: not TOML
          """)
  void anErrorNamesTheFileAndTheKey(String toml, String message) {
    assertThatThrownBy(
            () -> readConfiguration(toml, Map.of()).get(Setting.THREADS, Values::parseCount))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("grotto.toml", message);
  }

  @Test
  void aBadVariableIsNamed() {
    assertThatThrownBy(
            () ->
                readConfiguration("", Map.of("GROTTO_DEVICES", "0,x"))
                    .list(Setting.DEVICES, Values::parseCount))
        .hasMessageStartingWith("GROTTO_DEVICES: 'x'");
  }

  @Test
  void hugeOrDeepFilesAreRejected() {
    for (String toml :
        new String[] {
          "#".repeat(2 << 20), "threads = " + "[".repeat(200_000), "a.".repeat(200_000) + "a = 1"
        }) {
      assertThatThrownBy(() -> readConfiguration(toml, Map.of()))
          .isInstanceOf(BadInputException.class)
          .hasMessageNotContaining("StreamReadConstraints");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "512, 512",
    "2KiB, 2048",
    "3 MB, 3000000",
    "1.5GiB, 1610612736",
    "4g, 4294967296",
    "1tb, 1000000000000"
  })
  void sizesTakeUnits(String text, long bytes) {
    assertThat(Values.parseBytes(text)).isEqualTo(bytes);
  }
}
