/**
 * Filecoin's circuits. The network's parameters fix the order of their wires and rows and the side
 * of every term, so they equal those of rust-fil-proofs term for term.
 */
package grotto.filecoin.internal.circuit;
