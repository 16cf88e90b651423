import org.jspecify.annotations.NullMarked;

/** What every module shares: fields, curves, shapes, witnesses and the plugin interfaces. */
@NullMarked
@SuppressWarnings("module") // The targets of qualified exports are compiled after this module.
module grotto.api {
  requires static org.jspecify;
  requires static tools.jackson.core;

  exports grotto.api;
  exports grotto.api.backend;
  exports grotto.api.batch to
      grotto.backend.cpu,
      grotto.synthesis;
  exports grotto.api.circuit;
  exports grotto.api.conformance;
  exports grotto.api.curve;
  exports grotto.api.family;
  exports grotto.api.field;
  exports grotto.api.internal to
      grotto.app,
      grotto.backend.cpu,
      grotto.backend.gpu,
      grotto.circom,
      grotto.filecoin,
      grotto.prover,
      grotto.server,
      grotto.synthesis;
  exports grotto.api.internal.json to
      grotto.app,
      grotto.circom,
      grotto.filecoin,
      grotto.prover,
      grotto.server;
  exports grotto.api.r1cs;
  exports grotto.api.storage;
}
