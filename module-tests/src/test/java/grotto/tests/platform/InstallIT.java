package grotto.tests.platform;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import grotto.tests.Launcher.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs the last commit into an empty Maven repository, and uses it from another project. */
@Tag("install")
class InstallIT {
  private static final String HINT = "--add-modules jdk.incubator.vector";

  @TempDir static Path tempDirectory;

  @BeforeAll
  static void install() {
    Launcher.program("git", "clone", "-q", Launcher.ROOT.toUri(), "clone")
        .in(tempDirectory)
        .run()
        .succeeds();
    runMaven("clone", "-pl", "prover,backend-cpu", "-am", "-Dmaven.test.skip", "install")
        .succeeds();
    Launcher.program("cp", "-r", Launcher.ROOT.resolve("module-tests/src/consumer"), tempDirectory)
        .run()
        .succeeds();
  }

  @Test
  void provesOnTheModulePathAndAsksOnceForTheVectorModule() {
    Result result = runMaven("consumer", "compile", "exec:exec@module-path");
    assertThat(result.succeeds().lines()).contains("valid on cpu, module path");
    assertThat(result.err()).containsOnlyOnce(HINT);
  }

  @Test
  void provesOnTheClassPathWithTheVectorModule() {
    Result result = runMaven("consumer", "compile", "exec:exec@class-path");
    assertThat(result.succeeds().lines()).contains("valid on cpu, class path");
    assertThat(result.err()).doesNotContain(HINT);
  }

  private static Result runMaven(String project, Object... arguments) {
    return Launcher.program(
            "mvn", "-B", "-Dmaven.repo.local=" + tempDirectory.resolve("repository"))
        .in(tempDirectory.resolve(project))
        .with("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
        .run(arguments);
  }
}
