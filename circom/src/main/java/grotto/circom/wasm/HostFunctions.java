package grotto.circom.wasm;

/** The host's side of a module's imports, which are all that it can reach outside its memory. */
@FunctionalInterface
public interface HostFunctions {
  /** The functions that any circom 2 release imports from {@code runtime}. None has a result. */
  enum Import {
    EXCEPTION_HANDLER("exceptionHandler", 1),
    SHOW_SHARED_MEMORY("showSharedRWMemory", 0),
    /** Since circom 2.0.7. */
    PRINT_ERROR_MESSAGE("printErrorMessage", 0),
    /** Since circom 2.0.7. */
    WRITE_BUFFER_MESSAGE("writeBufferMessage", 0),
    /** Only in circom 2.2.0, which never calls it. */
    PRINT_DEBUG("printDebug", 1);

    public static final String MODULE_NAME = "runtime";

    public final String importName;
    public final int parameterCount;

    Import(String importName, int parameterCount) {
      this.importName = importName;
      this.parameterCount = parameterCount;
    }
  }

  /** Runs an imported function; {@code argument} is unspecified if it has no parameter. */
  void call(Import function, int argument);
}
