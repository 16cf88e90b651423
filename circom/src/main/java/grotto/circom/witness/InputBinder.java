package grotto.circom.witness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import grotto.api.BadInputException;
import grotto.prover.format.internal.InputFiles;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes inputs to a generator, and names any signal that does not match the circuit. */
final class InputBinder {
  private static final int MAX_REPORTED_SIGNALS = 10;
  private static final String MAIN_PREFIX = ",main.";

  private final Generator generator;
  private final CircuitInputs inputs;
  private final BigInteger prime;
  private final Consumer<String> warnings;
  private final Map<String, Signal> signals = new LinkedHashMap<>();
  private boolean hasWarned;

  /** The last value starts the circuit, so each is deferred until the rest is known to be valid. */
  private Runnable deferredWrite = () -> {};

  private static final class Signal {
    final int size;
    long valueCount;

    Signal(int size) {
      this.size = size;
    }
  }

  InputBinder(
      Generator generator, CircuitInputs inputs, BigInteger prime, Consumer<String> warnings) {
    this.generator = generator;
    this.inputs = inputs;
    this.prime = prime;
    this.warnings = warnings;
  }

  /**
   * Sets every input, which runs the circuit.
   *
   * @param symbolFile circom's {@code .sym} file, read only to name missing signals
   */
  void setInputs(@Nullable Path symbolFile) {
    inputs.forEachValue(this::acceptValue);
    long valueCount = 0;
    for (Map.Entry<String, Signal> entry : signals.entrySet()) {
      Signal signal = entry.getValue();
      if (signal.valueCount != signal.size) {
        throw newBadInputException(
            "signal '%s' takes %d value(s), but has %d"
                .formatted(entry.getKey(), signal.size, signal.valueCount));
      }
      valueCount += signal.valueCount;
    }
    if (valueCount < generator.getInputCount()) {
      throw newBadInputException(describeMissingSignals(valueCount, symbolFile));
    }
    if (valueCount > generator.getInputCount()) {
      throw newDuplicateBusException();
    }
    deferredWrite.run();
  }

  private void acceptValue(String name, BigInteger value) {
    Signal signal = signals.computeIfAbsent(name, _ -> new Signal(generator.getSignalSize(name)));
    if (signal.size == 0) {
      throw newBadInputException("'" + name + "' is not an input signal of the circuit");
    }
    long index = signal.valueCount++;
    if (!hasWarned && value.abs().compareTo(prime) >= 0) {
      hasWarned = true;
      warnings.accept(
          "%s: a value of '%s' exceeds the field, so it is reduced, as circom does"
              .formatted(inputs.name(), name));
    }
    if (index < signal.size) {
      deferredWrite.run();
      deferredWrite = () -> writeValue(name, (int) index, value.mod(prime));
    }
  }

  private void writeValue(String name, int index, BigInteger value) {
    try {
      generator.setInput(name, index, value);
    } catch (AbortException e) {
      boolean isDuplicate =
          e.code == AbortException.SIGNAL_ALREADY_SET || e.code == AbortException.TOO_MANY_SIGNALS;
      throw isDuplicate ? newDuplicateBusException() : e;
    }
  }

  private String describeMissingSignals(long valueCount, @Nullable Path symbolFile) {
    List<String> missing = symbolFile == null ? List.of() : findMissingSignals(symbolFile);
    String counts =
        "%d of the circuit's %d input values are given"
            .formatted(valueCount, generator.getInputCount());
    return missing.isEmpty()
        ? "only " + counts + "; with --sym and circom's .sym file, the missing signals are named"
        : "missing signal '" + String.join("', '", missing) + "' (" + counts + ")";
  }

  private List<String> findMissingSignals(Path symbolFile) {
    try (Stream<String> lines = Files.lines(symbolFile, ISO_8859_1)) {
      return lines
          .filter(line -> line.contains(MAIN_PREFIX))
          .map(line -> line.substring(line.indexOf(MAIN_PREFIX) + MAIN_PREFIX.length()))
          .map(name -> name.replaceFirst("(\\[\\d+])+$", ""))
          .filter(name -> generator.getSignalSize(name) > 0 && !isGiven(name))
          .distinct()
          .limit(MAX_REPORTED_SIGNALS)
          .toList();
    } catch (IOException e) {
      throw new BadInputException(symbolFile + ": " + InputFiles.describeError(e), e);
    }
  }

  /** A bus may be given as one flat list, which sets all its fields. */
  private boolean isGiven(String name) {
    return signals.containsKey(name)
        || signals.keySet().stream()
            .anyMatch(bus -> name.startsWith(bus + ".") || name.startsWith(bus + "["));
  }

  private BadInputException newDuplicateBusException() {
    return newBadInputException("a bus is given twice, both whole and by its fields");
  }

  private BadInputException newBadInputException(String cause) {
    return new BadInputException(inputs.name() + ": " + cause);
  }
}
