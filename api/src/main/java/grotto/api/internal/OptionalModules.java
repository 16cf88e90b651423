package grotto.api.internal;

import java.util.Optional;
import java.util.function.Function;

/** Finds the JDK modules that a {@code requires static} names. */
public final class OptionalModules {
  private static volatile Function<String, Optional<Module>> loader = _ -> Optional.empty();

  private OptionalModules() {}

  /** Returns the module {@code name} from the boot layer, or else from the application's loader. */
  public static Optional<Module> find(String name) {
    return ModuleLayer.boot().findModule(name).or(() -> loader.apply(name));
  }

  /** Sets the function that loads a module that is not in the boot layer. */
  public static void setLoader(Function<String, Optional<Module>> moduleLoader) {
    loader = moduleLoader;
  }
}
