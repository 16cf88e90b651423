package grotto.tests.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import grotto.prover.backends.Backends;
import grotto.tests.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SelectionIT {
  @TempDir Path empty;

  /** Hides every GPU, so that the tests mean the same on a machine that has one. */
  private Launcher withoutDrivers() {
    return Launcher.grotto().with("CUDA_VISIBLE_DEVICES", "").with("OCL_ICD_VENDORS", empty);
  }

  @Test
  void listingGivesDevicesOrOneReasonAndItsRemedy() {
    assertThat(withoutDrivers().run("backends").succeeds().lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("cpu"),
            line -> assertThat(line).endsWith(" on bn254, bls12-381").contains("msm, ntt, vectors"),
            line -> assertThat(line).matches("cuda is unavailable: .+; .+"),
            line -> assertThat(line).matches("opencl is unavailable: .+; .+"));
  }

  @Test
  void gpuSelectedByNameNeverFallsBack() {
    assertThat(withoutDrivers().run("demo", "--backend", "cuda").failsWith(3)).contains("cuda");
    assertThat(withoutDrivers().run("backends", "check", "cuda").failsWith(3)).contains("cuda");
    assertThat(withoutDrivers().run("backends", "check", "cpu", "--gpu").failsWith(3))
        .contains("is not a GPU");
  }

  @Test
  void flagOverridesEnvironmentOverridesFile(@TempDir Path tempDirectory) throws IOException {
    Path file = Files.writeString(tempDirectory.resolve("grotto.toml"), "backend = 'in-file'");
    Launcher grotto = Launcher.grotto();
    assertThat(grotto.run("demo", "--config", file).failsWith(2))
        .contains("grotto.toml: backend: ", "'in-file'");
    grotto.with("GROTTO_BACKEND", "in-variable");
    assertThat(grotto.run("demo", "--config", file).failsWith(2)).contains("'in-variable'");
    assertThat(grotto.run("demo", "--config", file, "--backend", "in-flag").failsWith(2))
        .contains("'in-flag'", "choose auto, cpu, cuda, opencl");
  }

  @Test
  void builderOverridesEnvironment() {
    Path java = Path.of(System.getProperty("java.home"), "bin/java");
    Launcher program =
        Launcher.program(
            java, "-cp", System.getProperty("java.class.path"), Embedding.class.getName());
    assertThat(program.with("GROTTO_BACKEND", "cdua").run().succeeds().lines())
        .containsExactly("cpu", "there is no backend 'cdua'; choose auto, cpu, cuda, opencl");
  }

  static final class Embedding {
    void main() {
      IO.println(Backends.builder().backend("cpu").build().choose(1).backend().name());
      IO.println(catchThrowable(Backends.builder()::build).getMessage());
    }
  }

  @Test
  void hostMemoryLimitIsEnforced() {
    assertThat(Launcher.grotto().run("demo", "--backend=cpu", "--host-memory=1MiB").failsWith(3))
        .contains("not enough host memory");
  }

  @Test
  @Tag("opencl")
  void processorBehindOpenclIsListedButNotChosen() {
    Launcher grotto = Launcher.grotto().with("CUDA_VISIBLE_DEVICES", "");
    assertThat(grotto.run("backends").succeeds()).contains("opencl\n  0: ");
    assertThat(grotto.run("backends", "check", "auto", "--gpu").failsWith(3))
        .contains("cpu device 0");
  }
}
