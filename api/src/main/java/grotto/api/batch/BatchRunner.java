package grotto.api.batch;

import grotto.api.field.Element;
import java.util.List;
import java.util.Optional;

/**
 * An optional service that runs a {@link FieldProgram} on several sets of arguments in SIMD lanes,
 * faster than sequentially. Witness computation uses it for hashes that do not depend on each
 * other.
 */
public interface BatchRunner {
  /** Prepares a program; empty if batching is no faster on this machine. */
  Optional<Prepared> prepare(FieldProgram program);

  /** A prepared program. Threads share it. */
  @FunctionalInterface
  interface Prepared {
    /** Returns what {@link FieldProgram#run} would for each set of arguments. */
    List<FieldProgram.Result> run(List<List<Element>> arguments, boolean traced);
  }
}
