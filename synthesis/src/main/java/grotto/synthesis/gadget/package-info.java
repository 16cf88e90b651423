/**
 * Building blocks for circuits: bits, numbers, 32-bit words, SHA-256, Poseidon and Merkle paths.
 *
 * <p>Filecoin's parameters fix the order of these gadgets' wires and rows, and the side of each
 * term, so an equivalent rewrite of a constraint is a breaking change.
 */
package grotto.synthesis.gadget;
