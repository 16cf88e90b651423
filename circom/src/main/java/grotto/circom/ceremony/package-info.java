/** Phase 2 of a Groth16 trusted setup, in snarkjs's file formats. Start at {@link Ceremony}. */
package grotto.circom.ceremony;
