package grotto.prover.format.internal;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs Jazzer on each parser for {@code -Dfuzz.seconds}. Logs and findings stay in target/fuzz. */
@EnabledIfSystemProperty(named = "fuzz.seconds", matches = ".+")
class ParserFuzzTest {
  @ParameterizedTest
  @EnumSource
  void jazzerFindsNothing(Parser parser) throws IOException, InterruptedException {
    Path directory = Launcher.ROOT.resolve("module-tests/target/fuzz/" + parser);
    Path corpus = Files.createDirectories(directory.resolve("corpus"));
    for (byte[] seed : parser.createSeeds(directory)) {
      Files.write(corpus.resolve("seed" + Arrays.hashCode(seed)), seed);
    }
    Path log = directory.resolve("log.txt");
    Process jazzer =
        Launcher.program(Path.of(System.getProperty("java.home"), "bin", "java"))
            .in(directory)
            .builder(
                "-Xmx256m",
                "-XX:ActiveProcessorCount=1",
                "--add-modules=jdk.incubator.vector",
                "-Dparser=" + parser,
                "-Dgrotto.fixtures=" + Launcher.FIXTURES,
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Parser.class.getName(),
                // Tracing the field arithmetic would slow each run a hundredfold.
                "--instrumentation_includes=grotto.prover.format.**:grotto.prover.groth16.**"
                    + ":grotto.prover.aggregation.**:grotto.filecoin.**:grotto.api.r1cs.**:grotto.api.curve.PointArray",
                "-max_total_time=" + Integer.getInteger("fuzz.seconds"),
                "-timeout=10",
                corpus)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor()).as("Jazzer's exit code; see %s", log).isZero();
      assertThat(log).content().containsPattern("Done \\d+ runs");
    } finally {
      jazzer.destroyForcibly();
    }
  }
}
