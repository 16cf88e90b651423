/** The identifiers of Filecoin's circuits: a proof kind and a sector size. */
package grotto.filecoin.circuit;
