package grotto.filecoin;

import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.api.internal.Parallel;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.internal.circuit.Hashes;
import grotto.filecoin.internal.circuit.Opening;
import grotto.synthesis.gadget.MerklePath;
import grotto.synthesis.gadget.NodeHash;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The checks that all kinds of request share. Each error names its location in the request. */
final class Checks {
  private Checks() {}

  static void require(boolean condition, String message) {
    if (!condition) {
      throw new BadInputException(message);
    }
  }

  static void requireCount(String name, List<?> actual, int expected) {
    if (actual.size() != expected) {
      throw new BadInputException(
          "expected %d %s, found %d".formatted(expected, name, actual.size()));
    }
  }

  /** Accepts 0, which means that the size is unspecified. */
  static void requireSectorSize(long bytes, RegisteredProof proof) {
    if (bytes != 0 && bytes != proof.size().bytes()) {
      throw new BadInputException(
          "the sector size is %s, but registered proof %d is for %d bytes"
              .formatted(Long.toUnsignedString(bytes), proof.number(), proof.size().bytes()));
    }
  }

  /** The chain limits sector numbers and actor ids to 63 bits. */
  static void requireChainNumber(String name, long value) {
    if (value < 0) {
      throw new BadInputException(
          "%s is %s, which exceeds the chain's limit of 2^63 - 1"
              .formatted(name, Long.toUnsignedString(value)));
    }
  }

  static Element requireNonZero(String name, Element commitment) {
    require(!commitment.isZero(), name + " is all zeros, which the chain rejects");
    return commitment;
  }

  static void requireCommR(String name, Element commR, Element commC, Element commRLast) {
    require(
        Hashes.TREE.hash(List.of(commC, commRLast)).equals(commR),
        name + " is not the hash of comm_c and the replica's root");
  }

  /** Checks that {@code opening} is of {@code node} and hashes to {@code root}. */
  static void requireOpening(String name, Opening opening, long node, NodeHash hash, Element root) {
    requirePath(name, opening.path(), node, opening.root(hash), root);
  }

  /** Like {@link #requireOpening}, for a path whose root has been computed in a batch. */
  static void requirePath(
      String name, MerklePath path, long node, Element computedRoot, Element root) {
    if (path.index() != node) {
      throw new BadInputException(
          "%s opens node %d, but the chain challenges node %d".formatted(name, path.index(), node));
    }
    if (!computedRoot.equals(root)) {
      throw new BadInputException(name + " does not hash to its tree's root");
    }
  }

  /** Names a request's only sector. {@code number} is 0 if the request does not specify it. */
  static String describeSector(long number) {
    return number == 0 ? "the sector" : "sector " + Long.toUnsignedString(number);
  }

  /** Runs {@code step}, and prefixes its validation error with {@code location}. */
  static void withErrorContext(Supplier<String> location, Runnable step) {
    try {
      step.run();
    } catch (BadInputException e) {
      throw new BadInputException(location.get() + ": " + e.getMessage(), e);
    }
  }

  /** Runs {@code step} for each challenge in order, on the calling thread. */
  static void forEachChallenge(int count, IntConsumer step) {
    for (int i = 0; i < count; i++) {
      int index = i;
      withErrorContext(() -> "challenge " + index, () -> step.accept(index));
    }
  }

  /** Runs {@code step} for each index in parallel, and throws the error of the lowest index. */
  static void forEachIndex(int count, IntFunction<String> location, IntConsumer step) {
    NavigableMap<Long, BadInputException> errors = new ConcurrentSkipListMap<>();
    Parallel.forRanges(
        count,
        1,
        (index, _) -> {
          try {
            if (errors.lowerKey(index) == null) {
              withErrorContext(() -> location.apply((int) index), () -> step.accept((int) index));
            }
          } catch (BadInputException e) {
            errors.put(index, e);
          }
        });
    if (!errors.isEmpty()) {
      throw errors.firstEntry().getValue();
    }
  }

  /** Like {@link #forEachIndex}, for a step that returns a result. */
  static <T> List<T> mapIndices(int count, IntFunction<String> location, IntFunction<T> step) {
    List<T> results = new ArrayList<>(Collections.nCopies(count, null));
    forEachIndex(count, location, index -> results.set(index, step.apply(index)));
    return List.copyOf(results);
  }
}
