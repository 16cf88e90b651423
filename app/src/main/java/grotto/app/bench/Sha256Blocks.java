package grotto.app.bench;

import grotto.api.BadInputException;
import grotto.api.circuit.Bit;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.curve.Curve;
import grotto.synthesis.CompiledCircuit;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.Sha256;
import java.util.List;
import java.util.SplittableRandom;

/** Hashes of one block each, the last of them public. Every other wire is a bit. */
record Sha256Blocks(int count) implements Circuit {
  private static final int MESSAGE_BYTES = 55;

  /** Returns as many as fit in a domain. */
  static Sha256Blocks createForDomain(Curve curve, long domainSize) {
    var one = CompiledCircuit.compile(curve, new Sha256Blocks(1)).shape();
    long rows = one.rows() + one.inputCount();
    if (domainSize < rows) {
      throw new BadInputException(
          "one SHA-256 block needs a domain of " + rows + " rows, not " + domainSize);
    }
    return new Sha256Blocks((int) (domainSize / rows));
  }

  @Override
  public void define(ConstraintSystem cs) {
    List<List<Bit>> digests =
        cs.collect(
            count,
            (each, index) -> {
              byte[] message = new byte[MESSAGE_BYTES];
              new SplittableRandom(index).nextBytes(message);
              return Sha256.hash(each, Bits.secretBytes(each, message));
            });
    Bits.publish(cs, digests.getLast());
  }
}
