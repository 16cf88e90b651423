package grotto.filecoin;

import static java.util.stream.Collectors.joining;

import grotto.api.BadInputException;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;

/**
 * A PoSt has sectors that cannot be proved. The message names every one in ascending order, and
 * gives the cause for the first eight.
 */
public final class BadSectorsException extends BadInputException {
  private static final long serialVersionUID = 1;
  private static final int MAX_CAUSES = 8;

  private final long[] sectorNumbers;

  BadSectorsException(SortedMap<Long, String> causes) {
    super(formatMessage(causes));
    sectorNumbers = causes.keySet().stream().mapToLong(Long::longValue).toArray();
  }

  /** Returns the numbers of all invalid sectors, in ascending order. */
  public List<Long> sectorNumbers() {
    return Arrays.stream(sectorNumbers).boxed().toList();
  }

  private static String formatMessage(SortedMap<Long, String> causes) {
    String message =
        causes.entrySet().stream()
            .limit(MAX_CAUSES)
            .map(cause -> "sector " + cause.getKey() + ": " + cause.getValue())
            .collect(joining("; "));
    return causes.size() <= MAX_CAUSES
        ? message
        : causes.keySet().stream()
            .skip(MAX_CAUSES)
            .map(String::valueOf)
            .collect(joining(", ", message + "; other invalid sectors: ", ""));
  }
}
