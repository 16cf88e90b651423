/** Internal: the parts of a proving key, and the quotient that its H points expect. */
package grotto.prover.key;
