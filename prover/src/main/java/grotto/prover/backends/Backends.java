package grotto.prover.backends;

import static java.util.Comparator.comparingInt;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Ability;
import grotto.api.backend.Backend;
import grotto.api.backend.BackendUnavailableException;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.GpuUnusableException;
import grotto.api.backend.Limits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The installed backends, and the user's choice among them. A backend selected by name is never
 * replaced by another.
 */
public final class Backends {
  /** The name that leaves the choice to Grotto. */
  public static final String AUTO = "auto";

  /** Below this many rows, the host finishes before a GPU's driver and kernels have loaded. */
  private static final long MIN_GPU_ROW_COUNT = 1 << 18;

  private static final Logger LOG = LoggerFactory.getLogger(Backends.class);

  private final BackendRegistry registry;
  private final Optional<Backend> named;
  private final List<Integer> indices;
  private final Limits limits;
  private final AtomicBoolean hasWarned = new AtomicBoolean();

  /** A backend and the devices of it that are to be used. */
  public record Choice(Backend backend, List<DeviceInfo> devices) {}

  private Backends(
      BackendRegistry registry, Optional<Backend> named, List<Integer> indices, Limits limits) {
    this.registry = registry;
    this.named = named;
    this.indices = indices;
    this.limits = limits;
  }

  /** Starts from the defaults: {@code GROTTO_BACKEND} or else {@code auto}, and no limits. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns every backend that loaded, available or not. */
  public List<Backend> installed() {
    return registry.backends();
  }

  /** Returns one line for each plugin that did not load. */
  public List<String> loadErrors() {
    return registry.loadErrors();
  }

  /** Returns the limits that devices are opened with. */
  public Limits limits() {
    return limits;
  }

  /**
   * Returns the devices that would run a job, without opening them. If {@link #AUTO} skips a GPU
   * that is present but unusable, it logs one warning.
   *
   * @param rows the total number of constraints to be proved
   * @throws BackendException if the named backend has no device
   * @throws BadInputException if it has no device with a selected index
   */
  public Choice choose(long rows) {
    return choose(rows, /* allowHostFallback= */ true);
  }

  private Choice choose(long rows, boolean allowHostFallback) {
    if (named.isPresent()) {
      return selectDevices(named.get(), listDevices(named.get()));
    }
    List<BackendException> unusable = new ArrayList<>();
    Optional<Choice> gpu =
        rows >= MIN_GPU_ROW_COUNT || !indices.isEmpty() ? findGpus(unusable) : Optional.empty();
    Choice available = gpu.orElseGet(this::findHost);
    if (!unusable.isEmpty()) {
      BackendException failure = unusable.getFirst();
      String name = available.backend().name();
      // Device indices refer to the GPUs, so they cannot be applied to the host instead.
      if (gpu.isEmpty() && !(allowHostFallback && indices.isEmpty())) {
        throw new BackendException(
            failure.getMessage() + "; to run without the GPU, select the backend '" + name + "'",
            failure);
      }
      if (!hasWarned.getAndSet(true)) {
        LOG.warn("using the backend '{}', because {}", name, failure.getMessage());
      }
    }
    return selectDevices(available.backend(), available.devices());
  }

  /** Finds the preferred backend with a GPU, and collects the unusable GPUs that rank above it. */
  private Optional<Choice> findGpus(List<BackendException> unusable) {
    for (Backend backend : listByPreference(false)) {
      try {
        List<DeviceInfo> devices = listDevices(backend);
        if (devices.stream().anyMatch(DeviceInfo::gpu)) {
          return Optional.of(new Choice(backend, devices));
        }
      } catch (BackendException e) {
        LOG.debug("{}", e.getMessage());
        if (e.getCause() instanceof GpuUnusableException) {
          unusable.add(e);
        }
      }
    }
    return Optional.empty();
  }

  /** Opens the first device that {@link #choose} gives. */
  public OpenDevice open(long rows) {
    Choice choice = choose(rows);
    return openDevice(choice.backend(), choice.devices().getFirst());
  }

  /**
   * Opens every selected device, for a service or a long run of jobs.
   *
   * @throws BackendException if {@link #AUTO} finds a GPU that is unusable, and no usable one
   */
  public List<OpenDevice> openAll() {
    Choice choice = choose(Long.MAX_VALUE, /* allowHostFallback= */ false);
    List<OpenDevice> opened = new ArrayList<>();
    try {
      choice.devices().forEach(device -> opened.add(openDevice(choice.backend(), device)));
      return List.copyOf(opened);
    } catch (RuntimeException e) {
      opened.forEach(OpenDevice::close);
      throw e;
    }
  }

  /** Opens the backend that is complete and on the host, whatever the user chose. */
  public OpenDevice openHost() {
    Choice host = findHost();
    return new OpenDevice(
        host.backend().name(), openWithoutFallback(host.backend(), host.devices().getFirst()));
  }

  /**
   * Lists a backend's devices.
   *
   * @throws BackendException naming the backend and the one reason that it has none
   */
  public static List<DeviceInfo> listDevices(Backend backend) {
    try {
      List<DeviceInfo> devices = backend.devices();
      if (devices.isEmpty()) {
        throw new BackendException("it lists no device");
      }
      return devices;
    } catch (RuntimeException | LinkageError e) {
      throw new BackendException(
          backend.name() + " is unavailable: " + BackendRegistry.describeFailure(e), e);
    }
  }

  private Device openWithoutFallback(Backend backend, DeviceInfo info) {
    try {
      return backend.open(info, limits);
    } catch (RuntimeException | LinkageError e) {
      throw new BackendException(
          backend.name() + " did not start: " + BackendRegistry.describeFailure(e), e);
    }
  }

  private OpenDevice openDevice(Backend backend, DeviceInfo info) {
    Device device = openWithoutFallback(backend, info);
    try {
      Device proving =
          info.isComplete() ? device : new HostFallbackDevice(device, openHost().device());
      boolean needsFallback =
          !info.isComplete() || !info.abilities().contains(Ability.POINT_VECTORS);
      return new OpenDevice(
          backend.name(),
          needsFallback
              ? new PointVectorFallbackDevice(proving, device, () -> openHost().device())
              : proving);
    } catch (RuntimeException e) {
      device.close();
      throw e;
    }
  }

  private Choice findHost() {
    for (Backend backend : listByPreference(true)) {
      try {
        List<DeviceInfo> devices = listDevices(backend);
        if (devices.stream().allMatch(DeviceInfo::isComplete)) {
          return new Choice(backend, devices);
        }
      } catch (BackendException e) {
        LOG.debug("{}", e.getMessage());
      }
    }
    throw new BackendUnavailableException(
        "no complete backend runs on the host", "add the CPU backend's jar to the module path");
  }

  private List<Backend> listByPreference(boolean onHost) {
    return installed().stream()
        .filter(backend -> backend.onHost() == onHost)
        .sorted(comparingInt(Backend::preference).reversed())
        .toList();
  }

  /** Without indices: every real GPU, or else the first device. */
  private Choice selectDevices(Backend backend, List<DeviceInfo> devices) {
    if (indices.isEmpty()) {
      List<DeviceInfo> gpus = devices.stream().filter(DeviceInfo::gpu).toList();
      return new Choice(backend, gpus.isEmpty() ? devices.subList(0, 1) : gpus);
    }
    for (int index : indices) {
      if (index < 0 || index >= devices.size()) {
        List<String> choices =
            devices.stream().map(d -> d.index() + " (" + d.name() + ")").toList();
        throw new BadInputException(
            backend.name() + " has no device " + index + "; choose " + String.join(", ", choices));
      }
    }
    return new Choice(backend, indices.stream().map(devices::get).toList());
  }

  /** The settings of a {@link Backends}. */
  public static final class Builder {
    private @Nullable String name;
    private String errorPrefix = "";
    private List<Integer> indices = List.of();
    private List<Path> pluginPath = List.of();
    private final List<Backend> extra = new ArrayList<>();
    private int threads = Limits.none().threads();
    private long hostBytes = Limits.none().hostBytes();
    private long deviceBytes = Limits.none().deviceBytes();

    private Builder() {}

    /** Selects a backend by name, or {@link #AUTO}. This overrides {@code GROTTO_BACKEND}. */
    public Builder backend(String name) {
      this.name = name;
      errorPrefix = "";
      return this;
    }

    /** Selects a backend by name. If there is none, the error starts with {@code source}. */
    public Builder backend(String name, String source) {
      this.name = name;
      errorPrefix = source + ": ";
      return this;
    }

    /** Selects devices by their index in the backend's list; none means every GPU. */
    public Builder devices(List<Integer> indices) {
      this.indices = indices.stream().distinct().toList();
      return this;
    }

    /** Sets the number of host threads that a device may use. */
    public Builder threads(int threads) {
      this.threads = (int) requirePositive("threads", threads);
      return this;
    }

    /** Limits the host memory that a device may use, in bytes. */
    public Builder hostMemory(long bytes) {
      this.hostBytes = requirePositive("hostMemory", bytes);
      return this;
    }

    /** Limits the memory used on each device, in bytes. */
    public Builder deviceMemory(long bytes) {
      this.deviceBytes = requirePositive("deviceMemory", bytes);
      return this;
    }

    /**
     * Names plugin jars, and directories of them, to load in addition to the installed backends.
     */
    public Builder pluginPath(List<Path> pluginPath) {
      this.pluginPath = List.copyOf(pluginPath);
      return this;
    }

    /** Adds a backend that is not declared as a service. */
    public Builder add(Backend backend) {
      extra.add(backend);
      return this;
    }

    /**
     * Finds the backends, loading no driver.
     *
     * @throws BadInputException if none has the chosen name
     */
    public Backends build() {
      BackendRegistry registry = new BackendRegistry(extra, pluginPath);
      registry.loadErrors().forEach(error -> LOG.warn("{}", error));
      String fromEnvironment = System.getenv().getOrDefault("GROTTO_BACKEND", "");
      String chosen =
          Objects.requireNonNullElse(name, fromEnvironment.isEmpty() ? AUTO : fromEnvironment);
      Optional<Backend> named =
          chosen.equals(AUTO)
              ? Optional.empty()
              : Optional.of(registry.getByName(chosen, errorPrefix));
      return new Backends(registry, named, indices, new Limits(threads, hostBytes, deviceBytes));
    }

    private static long requirePositive(String parameter, long value) {
      if (value < 1) {
        throw new BadInputException(parameter + " must be positive, not " + value);
      }
      return value;
    }
  }
}
