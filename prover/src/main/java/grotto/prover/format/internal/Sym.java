package grotto.prover.format.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import grotto.api.BadInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** circom's symbol file: a line {@code signal,wire,component,name} for each signal. */
public final class Sym {
  private static final Splitter FIELDS = Splitter.on(',').limit(4).trimResults();

  /** Longer lines are rejected before they can fill the heap. */
  private static final int MAX_LINE_LENGTH = 1 << 16;

  private Sym() {}

  /**
   * Finds the first name of each of {@code wires}, without holding the file in memory. A wire that
   * has none is omitted.
   *
   * @throws BadInputException naming the file, and the line if that is malformed
   */
  public static Map<Long, String> findNames(Path file, Set<Long> wires) {
    Map<Long, String> names = new HashMap<>();
    read(
        file,
        (wire, name) -> {
          if (wires.contains(wire)) {
            names.putIfAbsent(wire, name);
          }
          return names.size() < wires.size();
        });
    return names;
  }

  static long countSignals(Path file) {
    return read(file, (_, _) -> true);
  }

  /**
   * Passes each signal's wire and name to {@code visitor} until it returns false; returns the
   * count.
   */
  private static long read(Path file, BiPredicate<Long, String> visitor) {
    return InputFiles.withErrorContext(
        file,
        () -> {
          try (var in =
              new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            return read(in, visitor);
          }
        });
  }

  private static long read(BufferedReader in, BiPredicate<Long, String> visitor)
      throws IOException {
    long signalCount = 0;
    StringBuilder line = new StringBuilder();
    for (long lineNumber = 1; readLine(in, line); lineNumber++) {
      List<String> fields = FIELDS.splitToList(line);
      Long wire = fields.size() == 4 ? Longs.tryParse(fields.get(1)) : null;
      if (wire != null) {
        signalCount++;
        if (!visitor.test(wire, fields.get(3))) {
          break;
        }
      } else if (!line.toString().isBlank()) {
        throw new BadInputException(
            "line "
                + lineNumber
                + " is not 'signal,wire,component,name' in UTF-8, as circom writes it");
      }
    }
    return signalCount;
  }

  private static boolean readLine(BufferedReader in, StringBuilder line) throws IOException {
    line.setLength(0);
    int next = in.read();
    for (; next >= 0 && next != '\n'; next = in.read()) {
      if (line.append((char) next).length() > MAX_LINE_LENGTH) {
        throw new BadInputException("has a line longer than " + MAX_LINE_LENGTH + " characters");
      }
    }
    return next >= 0 || !line.isEmpty();
  }
}
