package grotto.app;

import grotto.api.internal.OptionalModules;
import java.util.Optional;

/**
 * Loads a JDK module on first use, through the internal method that the JDK uses for its agents.
 *
 * <p>A JVM started with the incubating Vector API cannot use the start-up cache's linked classes.
 * So the launcher omits that module for one-shot commands, and exports the method to this module.
 * Services use {@code --add-modules} and get no export.
 */
final class LateModuleLoader {
  private LateModuleLoader() {}

  /** Does nothing if {@code grotto.loadVectorModule} is false. */
  static void install() {
    if (!"false".equals(System.getProperty("grotto.loadVectorModule"))) {
      OptionalModules.setLoader(LateModuleLoader::loadModule);
    }
  }

  private static Optional<Module> loadModule(String name) {
    try {
      return Optional.of(
          (Module)
              Class.forName("jdk.internal.module.Modules")
                  .getMethod("loadModule", String.class)
                  .invoke(null, name));
    } catch (ReflectiveOperationException _) {
      return Optional.empty();
    }
  }
}
