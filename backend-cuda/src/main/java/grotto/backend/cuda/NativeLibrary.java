package grotto.backend.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import grotto.api.BackendException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.Optional;

/** A shared library whose functions take ints and pointers and return a status code. */
@FunctionalInterface
interface NativeLibrary {
  /** Calls {@code function} and returns its status code. */
  int call(String function, Object... arguments);

  /** Loads a library by path or soname for the life of the process; empty if that fails. */
  static Optional<NativeLibrary> load(String name) {
    try {
      SymbolLookup symbols = SymbolLookup.libraryLookup(name, Arena.global());
      return Optional.of((function, arguments) -> invoke(symbols, function, arguments));
    } catch (IllegalArgumentException notLoadable) {
      return Optional.empty();
    }
  }

  private static int invoke(SymbolLookup symbols, String function, Object[] arguments) {
    MemoryLayout[] layouts =
        Arrays.stream(arguments)
            .map(argument -> argument instanceof Integer ? JAVA_INT : ADDRESS)
            .toArray(MemoryLayout[]::new);
    try {
      return (int)
          Linker.nativeLinker()
              .downcallHandle(
                  symbols.findOrThrow(function), FunctionDescriptor.of(JAVA_INT, layouts))
              .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new BackendException("cannot call " + function, e);
    }
  }
}
