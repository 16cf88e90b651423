package grotto.prover.backends;

import grotto.api.BadInputException;
import grotto.api.GrottoException;
import grotto.api.backend.Backend;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The backends that loaded, by name, and why the others did not. */
final class BackendRegistry {
  private final Map<String, Backend> byName = new TreeMap<>();
  private final List<String> loadErrors = new ArrayList<>();

  BackendRegistry(List<Backend> extra, List<Path> pluginPath) {
    collectOrRecordError(
            "the installed backends", () -> ServiceLoader.load(Backend.class).stream().toList())
        .forEach(provider -> register(provider.type().getName(), provider));
    extra.forEach(backend -> register(backend.getClass().getName(), () -> backend));
    for (Path plugin : Plugins.findPlugins(pluginPath)) {
      String source = "plugin " + plugin;
      collectOrRecordError(source, () -> Plugins.loadProviders(plugin))
          .forEach(provider -> register(source, provider));
    }
  }

  List<Backend> backends() {
    return List.copyOf(byName.values());
  }

  List<String> loadErrors() {
    return List.copyOf(loadErrors);
  }

  Backend getByName(String name, String errorPrefix) {
    Backend backend = byName.get(name);
    if (backend == null) {
      List<String> choices = new ArrayList<>(List.of(Backends.AUTO));
      choices.addAll(byName.keySet());
      throw new BadInputException(
          errorPrefix + "there is no backend '" + name + "'; choose " + String.join(", ", choices));
    }
    return backend;
  }

  /** Returns a one-line description of a failure in a backend's or driver's code. */
  static String describeFailure(Throwable failure) {
    if (failure instanceof GrottoException) {
      return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    }
    if (isApiMismatch(failure)) {
      return "it was compiled against another version of grotto-api ("
          + failure.getMessage()
          + "); recompile it";
    }
    Throwable cause = failure.getCause();
    return cause != null
        ? describeFailure(cause)
        : failure.toString().lines().findFirst().orElse("");
  }

  private static boolean isApiMismatch(Throwable failure) {
    return (failure instanceof NoClassDefFoundError
            || failure instanceof IncompatibleClassChangeError)
        && String.valueOf(failure.getMessage()).replace('/', '.').contains("grotto.api.");
  }

  private void register(String source, Supplier<Backend> provider) {
    collectOrRecordError(source, () -> List.of(requireValid(provider.get())))
        .forEach(backend -> byName.put(backend.name(), backend));
  }

  private Backend requireValid(Backend backend) {
    if (backend.apiVersion() != Backend.API_VERSION) {
      throw new BadInputException(
          "it was built for API version " + backend.apiVersion() + ", not " + Backend.API_VERSION);
    }
    String name = backend.name();
    if (!name.matches("[a-z0-9-]+")) {
      throw new BadInputException("its name '" + name + "' does not match [a-z0-9-]+");
    }
    if (name.equals(Backends.AUTO) || byName.containsKey(name)) {
      throw new BadInputException("the name '" + name + "' is already registered");
    }
    // Automatic selection calls these on every backend, so one that throws is rejected here.
    boolean _ = backend.onHost();
    int _ = backend.preference();
    return backend;
  }

  private <T> List<T> collectOrRecordError(String source, Supplier<List<T>> step) {
    try {
      return step.get();
    } catch (RuntimeException | Error e) {
      loadErrors.add("skipped " + source + ": " + describeFailure(e));
      return List.of();
    }
  }
}
