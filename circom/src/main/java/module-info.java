import org.jspecify.annotations.NullMarked;

/** circom's witness calculator and related tools, as a library. */
@NullMarked
module grotto.circom {
  requires static org.jspecify;
  requires transitive grotto.prover;
  requires com.dylibso.chicory.compiler;
  requires com.dylibso.chicory.runtime;
  requires com.dylibso.chicory.wasm;
  requires com.google.common;
  requires org.bouncycastle.provider;
  requires org.slf4j;
  requires tools.jackson.core;

  exports grotto.circom.ceremony;
  exports grotto.circom.solidity;
  exports grotto.circom.witness;
}
