package grotto.circom.interpreter;

/** A module contains something that circom does not emit. It may still be valid WebAssembly. */
final class UnrecognizedModuleException extends RuntimeException {
  UnrecognizedModuleException(String message) {
    super(message);
  }

  /** Throws unless {@code condition} holds; {@code feature} names what is unsupported. */
  static void require(boolean condition, String feature) {
    if (!condition) {
      throw new UnrecognizedModuleException("unsupported " + feature);
    }
  }
}
