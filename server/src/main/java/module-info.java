import org.jspecify.annotations.NullMarked;

/** The daemon: one job service over the engine, its network adapters, status and metrics. */
@NullMarked
module grotto.server {
  requires static org.jspecify;
  requires com.google.common;
  requires com.google.protobuf;
  requires com.google.protobuf.util;
  requires grotto.circom;
  requires grotto.filecoin;
  requires grotto.prover;
  requires io.grpc;
  requires io.grpc.netty;
  requires io.grpc.protobuf;
  requires io.grpc.services;
  requires io.grpc.stub;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.codec.http;
  requires io.netty.codec.http2;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires java.logging;
  requires java.net.http;
  requires micrometer.core;
  requires micrometer.registry.prometheus;
  requires org.slf4j;
  requires tools.jackson.databind;

  exports grotto.server to
      grotto.app;
  exports grotto.server.client to
      grotto.app;
  exports grotto.server.damocles to
      grotto.app;
  exports grotto.server.embedded to
      grotto.app;
  exports grotto.server.keys to
      grotto.app;
  exports grotto.server.lotus to
      grotto.app;
  exports grotto.server.net to
      grotto.app;
  exports grotto.server.proto to
      com.google.protobuf,
      grotto.app;
}
