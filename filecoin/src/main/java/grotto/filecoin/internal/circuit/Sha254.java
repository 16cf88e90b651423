package grotto.filecoin.internal.circuit;

import static grotto.api.circuit.Expression.ZERO;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import grotto.api.circuit.Bit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.NodeHash;
import grotto.synthesis.gadget.Sha256;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** SHA-256 of little-endian nodes, read as a little-endian number without its top two bits. */
final class Sha254 implements NodeHash {
  private static final int BITS = 254;

  @Override
  public Element hash(List<Element> children) {
    Hasher hasher = Hashing.sha256().newHasher();
    children.forEach(child -> hasher.putBytes(child.toBytes()));
    byte[] digest = hasher.hash().asBytes();
    digest[digest.length - 1] &= 0x3f;
    return Hashes.FIELD.read(MemorySegment.ofArray(digest), 0).orElseThrow();
  }

  @Override
  public Variable hash(ConstraintSystem cs, List<Variable> children) {
    List<Bit> message = new ArrayList<>();
    for (Variable child : children) {
      message.addAll(encode(cs, child));
    }
    return hashMessage(cs, message);
  }

  static Variable hashMessage(ConstraintSystem cs, List<Bit> message) {
    return Bits.pack(cs, Bits.reverseEachByte(Sha256.hash(cs, message)).subList(0, BITS));
  }

  /**
   * The 32 bytes of a node. As upstream, the bits are not constrained to stay below the modulus.
   */
  static List<Bit> encode(ConstraintSystem cs, Variable node) {
    List<Bit> bits = Bits.secret(cs, node.value(), cs.field().bitLength());
    cs.enforce(ZERO, ZERO, sum -> Bits.number(bits).addTo(sum.subtract(node)));
    return Bits.reverseEachByte(bits);
  }
}
