import org.jspecify.annotations.NullMarked;

/** Runs a circuit: records its shape and computes its witness. */
@NullMarked
module grotto.synthesis {
  requires static org.jspecify;
  requires transitive grotto.api;
  requires com.google.common;

  exports grotto.synthesis;
  exports grotto.synthesis.gadget;

  uses grotto.api.batch.BatchRunner;
}
