/** Executes a witness generator's WebAssembly. Internal. */
package grotto.circom.wasm;
