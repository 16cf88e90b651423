package grotto.tests.platform;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import grotto.tests.Launcher.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginIT {
  private static final Path EXAMPLE = Launcher.ROOT.resolve("module-tests/src/outside");
  private static final String SOURCE = "example/buckets/BucketBackend.java";

  @TempDir Path tempDirectory;

  @Test
  void guideGoesFromAnEmptyDirectoryToAConformingBackend() throws IOException {
    assertThat(
            Files.readAllLines(EXAMPLE.resolve(SOURCE)).size()
                + Files.readAllLines(EXAMPLE.resolve("module-info.java")).size())
        .isLessThan(100);
    Matcher commands =
        Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Launcher.ROOT.resolve("docs/backends.md")));
    assertThat(commands.find()).isTrue();

    Result result =
        Launcher.program("bash", "-ec", commands.group(1))
            .in(tempDirectory)
            .with("GROTTO_HOME", Launcher.DISTRIBUTION)
            .with("PATH", System.getProperty("java.home") + "/bin:" + System.getenv("PATH"))
            .run();
    assertThat(result.succeeds()).contains("ok    bn254 G2 MSM of every size", " passed, 0 failed");
  }

  @Test
  void pluginInThePluginsDirectoryProvesOnItsCurveAndTheOther() throws IOException {
    Path home = tempDirectory.resolve("installed");
    Launcher.program("cp", "-r", Launcher.DISTRIBUTION, home).run().succeeds();
    buildPlugin(home.resolve("plugins/buckets.jar"), UnaryOperator.identity());
    Launcher grotto =
        Launcher.program(home.resolve("bin/grotto"))
            .in(tempDirectory)
            .with("GROTTO_START_CACHE", "off");

    assertThat(grotto.run("backends").succeeds()).contains("buckets\n  0: Java; msm on bn254\n");
    for (String name : new String[] {"domain-above-bn254", "multiplier-bls12-381"}) {
      Path circuit = Launcher.FIXTURES.resolve("circom").resolve(name);
      prove(grotto, circuit, "--backend=buckets").succeeds();
      grotto
          .run("verify", circuit.resolve("verification_key.json"), "public.json", "proof.json")
          .succeeds();
    }
  }

  @Test
  @Tag("install")
  void pluginCompiledAgainstThePreviousReleaseConformsAndProves() throws IOException {
    Path release = PreviousRelease.getOrBuild();
    Path jar =
        buildPlugin(
            tempDirectory.resolve("old.jar"),
            release.resolve("module-tests/src/outside"),
            release.resolve("api/target/classes"),
            UnaryOperator.identity());
    Launcher grotto = Launcher.grotto().in(tempDirectory).with("GROTTO_PLUGIN_PATH", jar);
    Path circuit = Launcher.FIXTURES.resolve("circom/domain-above-bn254");

    assertThat(grotto.run("backends", "check", "buckets", "--max-log=4").succeeds())
        .contains(" passed, 0 failed");
    prove(grotto, circuit, "--backend=buckets").succeeds();
    grotto.run("verify", circuit.resolve("verification_key.json")).succeeds();
  }

  @Test
  void pluginWithWrongMsmFailsTheSuiteAndGivesNoProof() throws IOException {
    Path jar =
        buildPlugin(
            tempDirectory.resolve("wrong.jar"), text -> text.replace("digit > 0", "digit > 1"));
    Launcher grotto = Launcher.grotto().in(tempDirectory).with("GROTTO_PLUGIN_PATH", jar);

    Result checked = grotto.run("backends", "check", "buckets", "--max-log=4");
    assertThat(checked.failsWith(3)).contains("buckets failed");
    assertThat(checked.out()).contains("FAIL  bn254 G1 MSM of every size");

    Path circuit = Launcher.FIXTURES.resolve("circom/domain-above-bn254");
    assertThat(prove(grotto, circuit, "--backend=buckets").exitCode()).isEqualTo(3);
    assertThat(tempDirectory.resolve("proof.json")).doesNotExist();
  }

  @Test
  void unusableGpuStopsTheDaemonAndCostsACommandOneLine() throws IOException {
    String failure =
        "throw new grotto.api.backend.GpuUnusableException(\"no compiler\", \"install it\");";
    Path jar =
        buildPlugin(
            tempDirectory.resolve("unusable.jar"),
            text -> text.replaceFirst("return List.of\\(new DeviceInfo.*", failure));
    Launcher grotto =
        Launcher.grotto()
            .with("GROTTO_PLUGIN_PATH", jar)
            .with("CUDA_VISIBLE_DEVICES", "")
            .with("OCL_ICD_VENDORS", tempDirectory);

    Result daemon = grotto.run("serve", "--listen", "unix://" + tempDirectory.resolve("socket"));
    assertThat(daemon.exitCode()).isEqualTo(3);
    assertThat(daemon.err()).contains("grotto: buckets is unavailable: no compiler; install it");

    Result command = grotto.run("bench", "ntt", "--sizes=2", "--runs=1", "--seconds=0");
    assertThat(command.succeeds()).startsWith("# cpu");
    assertThat(command.err()).hasLineCount(1).contains("'cpu'", "no compiler; install it");
  }

  @Test
  void badPluginsAreSkippedWithOneLineEach() throws IOException {
    Path plugins = Files.createDirectory(tempDirectory.resolve("plugins"));
    buildPlugin(plugins.resolve("good.jar"), UnaryOperator.identity());
    Files.writeString(plugins.resolve("broken.jar"), "not a jar");
    Map<String, UnaryOperator<String>> edits =
        Map.of(
            "future.jar", text -> text.replace("return API_VERSION", "return 99"),
            "needy.jar", text -> text.replace("requires", "requires java.se; requires"),
            "taken.jar", text -> text.replace("\"buckets\"", "\"cpu\""),
            "throwing.jar",
                text -> text.replace("return \"buckets\"", "throw new Error(\"two\\nlines\")"));
    for (var edit : edits.entrySet()) {
      buildPlugin(plugins.resolve(edit.getKey()), edit.getValue());
    }

    Result result = Launcher.grotto().run("backends", "--plugin-path", plugins);
    assertThat(result.succeeds().lines()).contains("buckets", "cpu");
    assertThat(result.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("broken.jar"),
            line -> assertThat(line).contains("future.jar", "API version 99, not 1"),
            line -> assertThat(line).contains("needy.jar", "--add-modules=java.se"),
            line -> assertThat(line).contains("taken.jar", "'cpu' is already registered"),
            line -> assertThat(line).contains("throwing.jar", "two"));
  }

  private static Result prove(Launcher grotto, Path circuit, String option) {
    return grotto.run(
        "prove",
        circuit.resolve("circuit.zkey"),
        circuit.resolve("witness.wtns"),
        "proof.json",
        "public.json",
        option);
  }

  private static void writeSources(Path example, Path src, UnaryOperator<String> edit)
      throws IOException {
    Files.createDirectories(src.resolve(SOURCE).getParent());
    for (String file : List.of("module-info.java", SOURCE)) {
      Files.writeString(src.resolve(file), edit.apply(Files.readString(example.resolve(file))));
    }
  }

  private Path buildPlugin(Path jar, UnaryOperator<String> edit) throws IOException {
    return buildPlugin(jar, EXAMPLE, Launcher.DISTRIBUTION.resolve("modules/grotto-api.jar"), edit);
  }

  private Path buildPlugin(Path jar, Path example, Path api, UnaryOperator<String> edit)
      throws IOException {
    Path src = Files.createTempDirectory(tempDirectory, "src");
    Path classes = src.resolve("classes");
    writeSources(example, src, edit);
    JdkTools.run(
        "javac", "-p", api, "-d", classes, src.resolve("module-info.java"), src.resolve(SOURCE));
    return JdkTools.createJar(jar, classes);
  }
}
