/**
 * Filecoin's proof requests and parameter files. A {@link grotto.filecoin.ProofRequest} becomes a
 * {@link grotto.filecoin.FilecoinStatement}, which a prover proves with the key that {@link
 * grotto.filecoin.ParameterFiles} names.
 */
package grotto.filecoin;
