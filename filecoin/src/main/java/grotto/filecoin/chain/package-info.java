/** What the chain derives outside the circuits: replica ids, challenges, parents and labels. */
package grotto.filecoin.chain;
