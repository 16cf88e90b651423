/** Runs a circuit: records its shape, computes its witness, and checks one against the other. */
package grotto.synthesis;
