/** Computes witnesses with the {@code .wasm} generators that circom 2 emits. */
package grotto.circom.witness;
