/** The optimal ate pairing and subgroup checks, for Grotto's own modules. */
package grotto.prover.pairing;
