import org.jspecify.annotations.NullMarked;

/** The four Filecoin circuits and their requests. */
@NullMarked
@SuppressWarnings("module") // grotto.app is compiled later.
module grotto.filecoin {
  requires static org.jspecify;
  requires transitive grotto.api;
  requires transitive grotto.synthesis;
  requires com.google.common;
  requires org.bouncycastle.provider;
  requires tools.jackson.databind;

  exports grotto.filecoin;
  exports grotto.filecoin.chain to
      grotto.server;
  exports grotto.filecoin.circuit;
  exports grotto.filecoin.sample;
  exports grotto.filecoin.internal.circuit to
      grotto.app;

  opens grotto.filecoin to
      tools.jackson.databind;
  opens grotto.filecoin.vanilla to
      tools.jackson.databind;
}
