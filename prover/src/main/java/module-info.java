import org.jspecify.annotations.NullMarked;

/** Groth16, its file formats, backend selection and the job engine. */
@NullMarked
@SuppressWarnings("module") // The targets of qualified exports are compiled after this module.
module grotto.prover {
  requires static org.jspecify;
  requires transitive grotto.api;
  requires transitive grotto.synthesis;
  requires com.google.common;
  requires jdk.management;
  requires org.slf4j;
  requires tools.jackson.core;

  exports grotto.prover.aggregation;
  exports grotto.prover.backends;
  exports grotto.prover.engine;
  exports grotto.prover.format;
  exports grotto.prover.format.internal to
      grotto.app,
      grotto.circom,
      grotto.server;
  exports grotto.prover.groth16;
  exports grotto.prover.key to
      grotto.circom;
  exports grotto.prover.pairing to
      grotto.circom;
  exports grotto.prover.setup;

  uses grotto.api.backend.Backend;
  uses grotto.api.internal.MillerLoopRunner;
}
