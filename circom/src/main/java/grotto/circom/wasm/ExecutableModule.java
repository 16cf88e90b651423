package grotto.circom.wasm;

import java.util.function.Function;

/** A WebAssembly module that is ready to run. Thread-safe. */
public interface ExecutableModule {
  /** Returns whether the module imports a function of this name from {@code runtime}. */
  boolean hasImport(String name);

  /** Returns whether the module exports a function of this name. */
  boolean hasExport(String name);

  /**
   * Applies {@code action} to a new instance, possibly on another thread.
   *
   * @param poll runs on the calling thread at intervals of milliseconds; throws to abort
   * @throws WasmException if the module traps
   */
  <T> T execute(HostFunctions host, Runnable poll, Function<WasmInstance, T> action);

  /** Returns a module that suffices to read the prime and the counts, and may use less memory. */
  default ExecutableModule toMetadataModule() {
    return this;
  }
}
