/** The parsers and writers behind {@code grotto.prover.format}, for Grotto's own modules. */
package grotto.prover.format.internal;
