package grotto.circom.wasm;

/** The exported functions and the memory of one instance. Not thread-safe. */
public interface WasmInstance {
  /** An exported function whose parameters and result are 32-bit integers. */
  @FunctionalInterface
  interface Export {
    /** Returns the function's result, or 0 if it has none. */
    int call(int... arguments);
  }

  /**
   * Returns an exported function.
   *
   * @throws WasmException if the module does not export {@code name}
   */
  Export getExport(String name);

  /** Returns the memory as little-endian words. The array is valid until the next call. */
  int[] getMemory();
}
