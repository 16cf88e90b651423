package grotto.tests.platform;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import grotto.tests.Launcher.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher's cache of loaded classes. A JVM option or a library can silently disable it. */
@Tag("install")
class StartCacheIT {
  private static final Path CIRCUIT = Launcher.FIXTURES.resolve("circom/multiplier-bn254");
  private static final String CACHE_IN_USE = "Using AOT-linked classes: true";

  @TempDir static Path original;
  @TempDir Path cacheHome;
  private Path directory;

  @BeforeAll
  static void createCache() {
    Launcher grotto =
        Launcher.grotto().with("XDG_CACHE_HOME", original).with("GROTTO_START_CACHE", "wait");
    assertThat(grotto.in(CIRCUIT).run("verify")).isEqualTo(new Result(0, "OK! Valid proof\n", ""));
  }

  /** The copy has the creation lock, so that a rejected cache is not regenerated. */
  @BeforeEach
  void copyCache() throws IOException {
    Launcher.program("cp", "-a", original.resolve("grotto"), cacheHome).run().succeeds();
    directory = Path.of(cacheHome + "/grotto/start" + Launcher.DISTRIBUTION);
    Files.createDirectory(directory.resolve("work"));
    assertThat(verifyWithLog("aot")).contains(CACHE_IN_USE);
  }

  private Launcher createLauncher() {
    return Launcher.grotto().with("XDG_CACHE_HOME", cacheHome).with("GROTTO_START_CACHE", "wait");
  }

  private String verifyWithLog(String tags) {
    return createLauncher()
        .with("GROTTO_JAVA_OPTS", "-Xlog:" + tags)
        .in(CIRCUIT)
        .run("verify")
        .succeeds();
  }

  @Test
  void containsClassesButNoMachineCode() {
    // Caching is enabled for reading, so that the JVM would load any adapters that were stored.
    assertThat(verifyWithLog("class+load,aot+codecache*=debug -XX:+AOTAdapterCaching"))
        .contains("grotto.prover.groth16.Verifier source: shared objects file")
        .contains("AOT Code Cache is empty");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dd if=/dev/zero of=classes.aot bs=1M seek=5 count=10 conv=notrunc",
        "truncate --size=10M classes.aot",
        "chmod g+w classes.aot",
        "chmod o+w .",
        "sed -i 's|$|-other-installation|' checksum && : >verified"
      })
  void invalidCacheIsNotUsed(String command) {
    assertIgnoredAfter(command);
  }

  @Test
  @EnabledIfSystemProperty(named = "user.name", matches = "root", disabledReason = "needs chown")
  void cacheOfAnotherUserIsNotUsed() {
    assertIgnoredAfter("chown 65534 classes.aot");
  }

  private void assertIgnoredAfter(String command) {
    Launcher.program("bash", "-ec", command).in(directory).run().succeeds();

    assertThat(verifyWithLog("aot")).contains("OK! Valid proof").doesNotContain(CACHE_IN_USE);
  }

  /** The young generation depends on the processor count, and must fit beside the cache's heap. */
  @Test
  void startsWithManyProcessorsAndASmallHeap() throws IOException {
    Path nproc = Files.writeString(cacheHome.resolve("nproc"), "#!/bin/sh\necho 64\n");
    Files.setPosixFilePermissions(nproc, PosixFilePermissions.fromString("rwx------"));
    Path key = cacheHome.resolve("large.zkey");
    Launcher.program("truncate", "--size=500M", key).run().succeeds();

    Result result =
        createLauncher()
            .with("PATH", cacheHome + ":" + System.getenv("PATH"))
            .with("GROTTO_JAVA_OPTS", "-Xmx64m")
            .run("prove", key, "--help");

    assertThat(result.succeeds()).contains("Usage: grotto prove");
  }
}
