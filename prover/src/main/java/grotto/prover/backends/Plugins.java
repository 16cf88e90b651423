package grotto.prover.backends;

import static java.util.stream.Collectors.toSet;

import grotto.api.BadInputException;
import grotto.api.backend.Backend;
import java.io.IOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/** Loads third-party backends, each in a module layer of its own. */
final class Plugins {
  private Plugins() {}

  /** A plugin is a jar, or a subdirectory that holds a jar and the libraries it needs. */
  static List<Path> findPlugins(List<Path> pluginPath) {
    return pluginPath.stream()
        .map(entry -> entry.toAbsolutePath().normalize())
        .flatMap(entry -> listEntries(entry).stream())
        .distinct()
        .toList();
  }

  static List<ServiceLoader.Provider<Backend>> loadProviders(Path plugin) {
    Module api = Backend.class.getModule();
    if (!api.isNamed()) {
      throw new BadInputException("Grotto is on the class path; put the plugin there too");
    }
    ModuleFinder finder = ModuleFinder.of(plugin);
    Set<String> roots = finder.findAll().stream().map(m -> m.descriptor().name()).collect(toSet());
    requireJdkModules(finder, api.getLayer());
    // Grotto's modules come first, so a bundled copy of the API cannot hide the real one.
    Configuration configuration =
        api.getLayer().configuration().resolve(ModuleFinder.of(), finder, roots);
    ModuleLayer.Controller controller =
        ModuleLayer.defineModulesWithOneLoader(
            configuration, List.of(api.getLayer()), api.getClassLoader());
    ModuleLayer layer = controller.layer();
    if (Plugins.class.getModule().isNativeAccessEnabled()) {
      layer.modules().forEach(controller::enableNativeAccess);
    }
    List<ServiceLoader.Provider<Backend>> providers =
        ServiceLoader.load(layer, Backend.class).stream()
            .filter(provider -> layer.equals(provider.type().getModule().getLayer()))
            .toList();
    if (providers.isEmpty()) {
      throw new BadInputException("it provides no new " + Backend.class.getName());
    }
    return providers;
  }

  /** Only the JVM can load the JDK's modules, and only as it starts. */
  private static void requireJdkModules(ModuleFinder plugin, ModuleLayer loaded) {
    List<String> missing =
        plugin.findAll().stream()
            .flatMap(module -> module.descriptor().requires().stream())
            .filter(requirement -> !requirement.modifiers().contains(Requires.Modifier.STATIC))
            .map(Requires::name)
            .filter(name -> loaded.findModule(name).isEmpty())
            .filter(name -> ModuleFinder.ofSystem().find(name).isPresent())
            .toList();
    if (!missing.isEmpty()) {
      throw new BadInputException("start Java with --add-modules=" + String.join(",", missing));
    }
  }

  private static List<Path> listEntries(Path entry) {
    if (Files.isRegularFile(entry)) {
      return List.of(entry);
    }
    if (!Files.exists(entry)) {
      throw new BadInputException(entry + ": no such plugin or directory");
    }
    try (Stream<Path> files = Files.list(entry)) {
      return files
          .filter(file -> !file.getFileName().toString().startsWith("."))
          .filter(file -> Files.isDirectory(file) || file.toString().endsWith(".jar"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new BadInputException(entry + ": cannot list the plugins: " + e, e);
    }
  }
}
