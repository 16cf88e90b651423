package grotto.app.common;

import grotto.api.BadInputException;
import grotto.prover.backends.Backends;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that uses a backend, as a picocli mixin. */
public class BackendOptions extends CommonOptions {
  private static final int MAX_THREADS = 4096;

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description = "auto (the default), cpu, cuda, opencl or a plugin's name.")
  private @Nullable String backend;

  @Option(
      names = "--devices",
      paramLabel = "N,...",
      description = "Devices, as 'grotto backends' numbers them (default: all).")
  private @Nullable String devices;

  @Option(names = "--threads", paramLabel = "N", description = "Host threads (default: all).")
  private @Nullable String threads;

  @Option(
      names = "--host-memory",
      paramLabel = "SIZE",
      description = "Host memory limit, such as 64GiB.")
  private @Nullable String hostMemory;

  @Option(
      names = "--device-memory",
      paramLabel = "SIZE",
      description = "Memory limit for each device.")
  private @Nullable String deviceMemory;

  @Option(
      names = "--plugin-path",
      paramLabel = "PATH",
      description = "A backend's jar, or a directory of them. May be repeated.")
  private List<String> pluginPath = new ArrayList<>();

  @Override
  protected void overrideWithFlags(Configuration settings) {
    settings.override(Setting.BACKEND, "--backend", backend);
    settings.override(Setting.DEVICES, "--devices", devices);
    settings.override(Setting.THREADS, "--threads", threads);
    settings.override(Setting.HOST_MEMORY, "--host-memory", hostMemory);
    settings.override(Setting.DEVICE_MEMORY, "--device-memory", deviceMemory);
    settings.override(Setting.PLUGIN_PATH, "--plugin-path", String.join(",", pluginPath));
  }

  /** Returns a builder that holds the settings, for a command to add to or just to build. */
  public Backends.Builder backends() {
    Configuration settings = configuration();
    // Host work outside the backend runs on the common pool, and on the calling thread.
    System.setProperty(
        "java.util.concurrent.ForkJoinPool.common.parallelism", Integer.toString(threads() - 1));
    Backends.Builder builder =
        Backends.builder().threads(threads()).pluginPath(resolvePluginPath());
    builder.devices(settings.list(Setting.DEVICES, Values::parseCount));
    settings
        .get(Setting.BACKEND, name -> name)
        .ifPresent(name -> builder.backend(name, settings.getSource(Setting.BACKEND)));
    settings
        .get(Setting.HOST_MEMORY, BackendOptions::parseMemoryLimit)
        .ifPresent(builder::hostMemory);
    settings
        .get(Setting.DEVICE_MEMORY, BackendOptions::parseMemoryLimit)
        .ifPresent(builder::deviceMemory);
    return builder;
  }

  /** Returns the number of host threads. A setting of 0 means one for each processor. */
  public int threads() {
    int count = configuration().get(Setting.THREADS, BackendOptions::parseThreadCount).orElse(0);
    return count == 0 ? Runtime.getRuntime().availableProcessors() : count;
  }

  private List<Path> resolvePluginPath() {
    List<Path> paths = new ArrayList<>(configuration().list(Setting.PLUGIN_PATH, Path::of));
    String home = System.getProperty("grotto.home");
    if (home != null && Files.isDirectory(Path.of(home, "plugins"))) {
      paths.add(Path.of(home, "plugins"));
    }
    return paths;
  }

  private static int parseThreadCount(String text) {
    int count = Values.parseCount(text);
    if (count > MAX_THREADS) {
      throw new BadInputException("at most " + MAX_THREADS + " threads may be used, not " + count);
    }
    return count;
  }

  private static long parseMemoryLimit(String text) {
    long bytes = Values.parseBytes(text);
    if (bytes == 0) {
      throw new BadInputException("a memory limit must be positive, not '" + text + "'");
    }
    return bytes;
  }
}
