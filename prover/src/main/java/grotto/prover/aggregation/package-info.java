/**
 * SnarkPack (Gailly, Maller and Nitulescu, eprint 2021/529) on BLS12-381, byte for byte as Filecoin
 * uses it: many Groth16 proofs under one key become one proof of logarithmic size.
 */
package grotto.prover.aggregation;
