/** What a circuit is written against: constraint systems, their wires, and sums of wires. */
package grotto.api.circuit;
