package grotto.backend.gpu.source;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.lang.foreign.MemorySegment;

/** Encodes field elements as the structures that kernels take by value. */
public final class Arguments {
  private Arguments() {}

  /** Encodes the canonical representative of {@code value}. */
  public static byte[] encodeCanonical(Element value) {
    return encode(value, value.field().prime().one());
  }

  /** Encodes {@code value} in Montgomery form. */
  public static byte[] encodeMontgomery(Element value) {
    PrimeField prime = value.field().prime();
    return encode(value, prime.reduce(Modulus.of(prime).radix(1)));
  }

  private static byte[] encode(Element value, Element factor) {
    PrimeField prime = value.field().prime();
    byte[] bytes = new byte[value.field().degree() * prime.byteLength()];
    for (int k = 0; k < value.field().degree(); k++) {
      prime.write(
          MemorySegment.ofArray(bytes),
          (long) k * prime.byteLength(),
          value.coefficient(k).multiply(factor));
    }
    return bytes;
  }
}
