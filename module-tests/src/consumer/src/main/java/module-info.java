/** A program that embeds the prover. */
module example.consumer {
  requires grotto.prover;
}
