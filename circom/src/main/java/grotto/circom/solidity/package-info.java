/** Generates Solidity contracts that verify Groth16 proofs. */
package grotto.circom.solidity;
