/**
 * Proves many jobs concurrently, on every device, within memory budgets. Start at {@link Engine}.
 */
package grotto.prover.engine;
