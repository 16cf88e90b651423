/** What the retry policy needs from whoever runs a proof: {@code Prover.prove} or the engine. */
package grotto.prover.retry;
