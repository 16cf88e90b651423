package grotto.circom.witness;

import java.util.List;
import java.util.stream.Collectors;

/** A generator has called its host's {@code exceptionHandler}. */
final class AbortException extends RuntimeException {
  static final int TOO_MANY_SIGNALS = 2;
  static final int SIGNAL_ALREADY_SET = 3;
  static final int ASSERTION_FAILED = 4;
  static final int OUT_OF_MEMORY = 5;

  final int code;
  private final List<String> trace;

  /** Records the generator's messages in {@code trace}, innermost template or function first. */
  AbortException(int code, List<String> trace) {
    super("error code " + code);
    this.code = code;
    this.trace = List.copyOf(trace);
  }

  /** Returns the error and its source location, such as "division by zero in T (line 2)". */
  String describe() {
    String error =
        switch (code) {
          case 1 -> "an input signal is not found";
          case TOO_MANY_SIGNALS -> "too many input signals are set";
          case SIGNAL_ALREADY_SET -> "an input signal is set twice";
          case ASSERTION_FAILED -> "an assertion fails";
          case OUT_OF_MEMORY -> "out of memory";
          case 6 -> "an input signal has too many values";
          case 7 -> "array index out of bounds";
          case 8 -> "division by zero";
          case 9 -> "an array index is too large for a 32-bit integer";
          default -> "error code " + code;
        };
    // An entry reads "Error in template Name_7 line: 12", where 7 numbers the instantiation.
    return trace.isEmpty()
        ? error
        : trace.stream()
            .map(
                entry ->
                    entry.replaceFirst(
                        "^Error in (?:template|function) (.*)_\\d+ line: (\\d+).*", "$1 (line $2)"))
            .collect(Collectors.joining(", inside ", error + " in ", ""));
  }
}
