package grotto.backend.cuda;

import grotto.api.backend.GpuUnusableException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Selects an NVRTC for a GPU. It must support the GPU's architecture, and its major version must
 * not exceed the driver's.
 */
record NvrtcSelector(
    NvrtcSearchPath searchPath, Function<String, Optional<NativeLibrary>> libraryLoader) {
  private static final int MIN_MAJOR_VERSION = 12;

  /** The oldest architectures that NVRTC 12 and 13 support. */
  private static final int MIN_ARCHITECTURE = 50;

  private static final int MIN_ARCHITECTURE_AFTER_12 = 75;

  static NvrtcSelector ofProcess() {
    return new NvrtcSelector(NvrtcSearchPath.ofProcess(), NativeLibrary::load);
  }

  /**
   * Loads a suitable NVRTC of the newest possible major version.
   *
   * @throws GpuUnusableException naming the libraries rejected and the package to install
   */
  Nvrtc select(int driverMajorVersion, int architecture) {
    if (driverMajorVersion < MIN_MAJOR_VERSION) {
      throw new GpuUnusableException(
          "the NVIDIA driver supports only CUDA " + driverMajorVersion,
          "install a driver for CUDA 12.6 or later");
    }
    if (architecture < MIN_ARCHITECTURE) {
      throw new GpuUnusableException(
          "CUDA 12 and later do not support sm_" + architecture,
          "hide that GPU with CUDA_VISIBLE_DEVICES, or use the opencl or cpu backend");
    }
    Set<String> rejections = new LinkedHashSet<>();
    for (int major = driverMajorVersion; major >= MIN_MAJOR_VERSION; major--) {
      List<Path> candidates = new ArrayList<>(List.of(Path.of("libnvrtc.so." + major)));
      candidates.addAll(searchPath.findLibraries(major));
      for (Path candidate : candidates) {
        Optional<Nvrtc> loaded = libraryLoader.apply(candidate.toString()).map(Nvrtc::new);
        if (loaded.isEmpty()) {
          continue;
        }
        String version = loaded.get().readVersion();
        String builtins = "libnvrtc-builtins.so." + version;
        if (!loaded.get().supports(architecture)) {
          rejections.add("NVRTC " + version + " does not support it");
        } else if (!loadBuiltins(candidate, builtins)) {
          rejections.add(candidate + " lacks " + builtins);
        } else {
          return loaded.get();
        }
      }
    }
    throw new GpuUnusableException(
        "no NVRTC for sm_%d on a CUDA %d driver%s"
            .formatted(
                architecture,
                driverMajorVersion,
                rejections.isEmpty() ? "" : " (" + String.join(", ", rejections) + ")"),
        formatRemedy(
            architecture < MIN_ARCHITECTURE_AFTER_12 ? MIN_MAJOR_VERSION : driverMajorVersion));
  }

  /**
   * NVRTC opens its builtins by soname, and version 13 has no run path. Outside the loader's search
   * path that succeeds only if they are already loaded.
   */
  private boolean loadBuiltins(Path library, String builtins) {
    return libraryLoader.apply(library.resolveSibling(builtins).toString()).isPresent();
  }

  /** With {@code --target}, pip also installs where the system's Python is externally managed. */
  private String formatRemedy(int majorVersion) {
    return "run: python3 -m pip install --upgrade --target '%s' '%s'"
        .formatted(
            searchPath.pipTarget(majorVersion),
            majorVersion == MIN_MAJOR_VERSION
                ? "nvidia-cuda-nvrtc-cu12"
                : "nvidia-cuda-nvrtc==" + majorVersion + ".*");
  }

  /**
   * Checks that at least one of {@code architectures} has a compiler, so that an unsupported GPU
   * does not hide the others.
   */
  void requireAnySupported(int driverMajorVersion, List<Integer> architectures) {
    List<GpuUnusableException> failures = new ArrayList<>();
    for (int architecture : architectures) {
      try {
        select(driverMajorVersion, architecture);
        return;
      } catch (GpuUnusableException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }
}
