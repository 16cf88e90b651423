/**
 * The "vanilla" proofs that a storage provider reads from its sectors, as rust-fil-proofs encodes
 * them: JSON for PoRep, and bincode for the others. Reading checks the encoding and nothing more.
 */
package grotto.filecoin.vanilla;
