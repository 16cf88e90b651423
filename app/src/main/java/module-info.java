import org.jspecify.annotations.NullMarked;

/** The command line and the distribution. */
@NullMarked
module grotto.app {
  requires static org.jspecify;
  requires com.google.common;
  requires com.google.protobuf;
  requires grotto.circom;
  requires grotto.filecoin;
  requires grotto.prover;
  requires grotto.server;
  requires info.picocli;
  requires java.logging;
  requires jdk.management;
  requires me.tongfei.progressbar;
  requires org.slf4j;
  requires tools.jackson.databind;
  requires tools.jackson.dataformat.toml;

  opens grotto.app to
      info.picocli;
  opens grotto.app.backends to
      info.picocli;
  opens grotto.app.ceremony to
      info.picocli;
  opens grotto.app.circom to
      info.picocli;
  opens grotto.app.bench to
      info.picocli,
      tools.jackson.databind;
  opens grotto.app.common to
      info.picocli;
  opens grotto.app.filecoin to
      info.picocli;
  opens grotto.app.daemon to
      info.picocli;
  opens grotto.app.daemon.client to
      info.picocli;
}
