package grotto.backend.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.backend.GpuUnusableException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NvrtcSelectorTest {
  private static final Map<String, int[]> ARCHITECTURES =
      Map.of(
          "12.6", new int[] {50, 61, 70, 75, 90},
          "12.9", new int[] {50, 61, 70, 75, 90, 120},
          "13.0", new int[] {75, 90, 120});

  private final Map<String, NativeLibrary> libraries = new HashMap<>();
  @TempDir Path root;

  /** Compiles with the NVRTC that the environment provides, in a child process. */
  static final class CompileMain {
    public static void main(String[] arguments) {
      NvrtcSelector.ofProcess().select(13, 90).compile("__global__ void f() {}", "sm_90", 32);
    }
  }

  @ParameterizedTest
  @CsvSource({"13, 90, 13.0", "13, 61, 12.6", "13, 70, 12.6", "12, 90, 12.6", "12, 120, 12.9"})
  void selectsByDriverAndArchitecture(int driverVersion, int architecture, String expected)
      throws IOException {
    install(Path.of(""), "13.0");
    install(Path.of(""), "12.6");
    install(root.resolve("usr/local/cuda-12.9/lib64"), "12.9");
    assertThat(createSelector().select(driverVersion, architecture).readVersion())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "13.0, 13, 61, nvidia-cuda-nvrtc-cu12, 12.9, cuda_nvrtc",
    "13.0, 12, 90, nvidia-cuda-nvrtc-cu12, 12.9, cuda_nvrtc",
    "12.6, 12, 120, nvidia-cuda-nvrtc-cu12, 12.9, cuda_nvrtc",
    "12.6, 13, 120, nvidia-cuda-nvrtc==13.*, 13.0, cu13"
  })
  void followingTheRemedyProvidesACompiler(
      String installed,
      int driverVersion,
      int architecture,
      String expectedPackage,
      String packageVersion,
      String packageDirectory)
      throws IOException {
    install(Path.of(""), installed);
    Path target = root.resolve("home/.local/share/grotto/nvrtc-" + packageVersion.substring(0, 2));
    assertThatThrownBy(() -> createSelector().select(driverVersion, architecture))
        .isInstanceOf(GpuUnusableException.class)
        .hasMessageContaining("sm_" + architecture)
        .hasMessageEndingWith("--target '%s' '%s'", target, expectedPackage);
    install(target.resolve("nvidia/" + packageDirectory + "/lib"), packageVersion);
    assertThat(createSelector().select(driverVersion, architecture).readVersion())
        .isEqualTo(packageVersion);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "venv/lib/python3.12/site-packages/nvidia/cu13/lib",
        "pyenv/lib/python3.13/site-packages/nvidia/cu13/lib",
        "home/.local/lib/python3.11/site-packages/nvidia/cu13/lib",
        "usr/local/lib/python3.11/dist-packages/nvidia/cu13/lib",
        "usr/local/lib64/python3.9/site-packages/nvidia/cu13/lib",
        "packages/nvidia/cu13/lib",
        "conda/lib",
        "usr/local/cuda/lib64"
      })
  void findsInstallationOutsideTheLoaderPath(String directory) throws IOException {
    Files.createDirectories(root.resolve("pyenv/bin"));
    install(root.resolve(directory), "13.0");
    assertThat(createSelector().select(13, 90).readVersion()).isEqualTo("13.0");
  }

  @Test
  void rejectsLibraryWithoutBuiltins() throws IOException {
    install(Path.of(""), "13.0");
    libraries.remove("libnvrtc-builtins.so.13.0");
    assertThatThrownBy(() -> createSelector().select(13, 90))
        .isInstanceOf(GpuUnusableException.class)
        .hasMessageContaining("lacks libnvrtc-builtins.so.13.0");
  }

  @ParameterizedTest
  @CsvSource({"11, 75, CUDA 12.6 or later", "12, 35, CUDA_VISIBLE_DEVICES"})
  void recommendsNoPackageIfNoneWouldWork(int driverVersion, int architecture, String expected) {
    assertThatThrownBy(() -> createSelector().select(driverVersion, architecture))
        .isInstanceOf(GpuUnusableException.class)
        .hasMessageContaining(expected)
        .hasMessageNotContaining("pip");
  }

  @Test
  void unsupportedGpuDoesNotHideTheOthers() throws IOException {
    install(Path.of(""), "13.0");
    createSelector().requireAnySupported(13, List.of(61, 90));
    assertThatThrownBy(() -> createSelector().requireAnySupported(13, List.of(61, 70)))
        .hasMessageContaining("sm_61");
  }

  @Test
  @Tag("nvrtc")
  void realPipInstallationCompilesWithoutLibraryPath() throws Exception {
    Path libraryDirectory =
        Arrays.stream(System.getenv().getOrDefault("LD_LIBRARY_PATH", "").split(":"))
            .map(Path::of)
            .filter(directory -> Files.exists(directory.resolve("libnvrtc.so.13")))
            .findFirst()
            .orElseThrow();
    Path wheel = root.resolve("lib/python3.12/site-packages/nvidia/cu13");
    Files.createSymbolicLink(Files.createDirectories(wheel).resolve("lib"), libraryDirectory);
    String classPath =
        String.join(
            ":",
            System.getProperty("java.class.path"),
            System.getProperty("jdk.module.path", ""),
            Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString(),
            "target/test-classes");
    ProcessBuilder builder =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-cp",
            classPath,
            CompileMain.class.getName());
    builder.environment().remove("LD_LIBRARY_PATH");
    builder.environment().put("VIRTUAL_ENV", root.toString());
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  private NvrtcSelector createSelector() {
    Map<String, String> environment =
        Map.of(
            "VIRTUAL_ENV", root + "/venv",
            "CONDA_PREFIX", root + "/conda",
            "PYTHONPATH", "relative:" + root + "/packages",
            "PATH", root + "/pyenv/bin");
    return new NvrtcSelector(
        new NvrtcSearchPath(environment, root.resolve("home"), root.resolve("usr")),
        name -> Optional.ofNullable(libraries.get(name)));
  }

  /** Installs a fake NVRTC in {@code directory}; the empty path stands for the loader's path. */
  private void install(Path directory, String version) throws IOException {
    Path library = directory.resolve("libnvrtc.so." + version.substring(0, 2));
    if (library.isAbsolute()) {
      Files.createDirectories(directory);
      Files.createFile(library);
    }
    int[] architectures = ARCHITECTURES.get(version);
    libraries.put(directory.resolve("libnvrtc-builtins.so." + version).toString(), (_, _) -> 0);
    libraries.put(
        library.toString(),
        (function, arguments) -> {
          MemorySegment output = (MemorySegment) arguments[0];
          switch (function) {
            case "nvrtcVersion" -> {
              output.set(JAVA_INT, 0, Integer.parseInt(version.substring(0, 2)));
              ((MemorySegment) arguments[1])
                  .set(JAVA_INT, 0, Integer.parseInt(version.substring(3)));
            }
            case "nvrtcGetNumSupportedArchs" -> output.set(JAVA_INT, 0, architectures.length);
            case "nvrtcGetSupportedArchs" -> output.copyFrom(MemorySegment.ofArray(architectures));
            default -> throw new UnsupportedOperationException(function);
          }
          return 0;
        });
  }
}
