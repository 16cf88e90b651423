package grotto.synthesis.gadget;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.api.circuit.Expression.ZERO;

import com.google.common.collect.Lists;
import grotto.api.circuit.Bit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Expression;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Allocates bits, and converts between bits and numbers. A number's bits are listed least
 * significant first. A message's bits are listed as SHA-256 reads them: byte by byte, most
 * significant first.
 */
public final class Bits {
  private Bits() {}

  /** Allocates a private bit. */
  public static Bit secret(ConstraintSystem cs, boolean value) {
    return secret(cs, value ? 1 : 0, 1).getFirst();
  }

  /** Allocates the low {@code count} bits of {@code value}, at most 64, as private bits. */
  public static List<Bit> secret(ConstraintSystem cs, long value, int count) {
    checkArgument(count >= 0 && count <= Long.SIZE, "count must be in [0, 64]: %s", count);
    List<Bit> bits = new ArrayList<>(count);
    allocate(cs, value, count, bits);
    return bits;
  }

  /** Allocates the low {@code count} bits of {@code value} as private bits. */
  public static List<Bit> secret(ConstraintSystem cs, Element value, int count) {
    checkArgument(
        count >= 0 && count <= cs.field().bitLength(),
        "count must be in [0, %s]: %s",
        cs.field().bitLength(),
        count);
    ByteBuffer words = ByteBuffer.wrap(value.toBytes()).order(ByteOrder.LITTLE_ENDIAN);
    List<Bit> bits = new ArrayList<>(count);
    for (int offset = 0; offset < count; offset += Long.SIZE) {
      allocate(cs, words.getLong(), Math.min(Long.SIZE, count - offset), bits);
    }
    return bits;
  }

  /** Allocates a private message. */
  public static List<Bit> secretBytes(ConstraintSystem cs, byte[] message) {
    List<Bit> bits = new ArrayList<>(message.length * Byte.SIZE);
    for (byte b : message) {
      allocate(cs, Integer.reverse(b) >>> (Integer.SIZE - Byte.SIZE), Byte.SIZE, bits);
    }
    return bits;
  }

  /** Returns the low {@code count} bits of {@code value}, at most 64, as constants. */
  public static List<Bit> constant(long value, int count) {
    checkArgument(count >= 0 && count <= Long.SIZE, "count must be in [0, 64]: %s", count);
    List<Bit> bits = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      bits.add(Bit.constant((value >>> i & 1) != 0));
    }
    return bits;
  }

  /**
   * Pads with zeros to whole bytes and reverses each byte. This turns a number's bits into the
   * message that is its little-endian encoding, and back.
   */
  public static List<Bit> reverseEachByte(List<Bit> bits) {
    int padded = Math.ceilDiv(bits.size(), Byte.SIZE) * Byte.SIZE;
    List<Bit> reversed = new ArrayList<>(padded);
    for (int i = 0; i < padded; i++) {
      int from = i ^ (Byte.SIZE - 1);
      reversed.add(from < bits.size() ? bits.get(from) : Bit.FALSE);
    }
    return reversed;
  }

  /** The number that {@code bits} encode. Costs no constraint. */
  public static Expression number(List<Bit> bits) {
    return sum -> {
      for (int i = 0; i < bits.size(); i++) {
        sum.add(1, i, bits.get(i));
      }
    };
  }

  /** Returns the number that {@code bits} encode, of at most {@link #capacity} bits. */
  public static Variable pack(ConstraintSystem cs, List<Bit> bits) {
    checkCapacity(cs.field(), bits.size());
    Variable packed = cs.secret(valueOf(cs.field(), bits));
    cs.enforceEqual(number(bits), packed);
    return packed;
  }

  /** Makes {@code bits} public, as one input for every {@link #capacity} of them. */
  public static void publish(ConstraintSystem cs, List<Bit> bits) {
    for (List<Bit> chunk : Lists.partition(bits, capacity(cs.field()))) {
      cs.enforceEqual(number(chunk), cs.input(valueOf(cs.field(), chunk)));
    }
  }

  /** Returns the public inputs that {@link #publish} makes of a message, for a verifier. */
  public static List<Element> inputsOf(PrimeField field, byte[] message) {
    List<Bit> bits = new ArrayList<>();
    for (byte b : message) {
      bits.addAll(constant(b, Byte.SIZE).reversed());
    }
    return Lists.partition(bits, capacity(field)).stream().map(c -> valueOf(field, c)).toList();
  }

  /** Returns {@code count} bits that encode {@code x}, which enforces {@code x < 2^count}. */
  public static List<Bit> split(ConstraintSystem cs, Variable x, int count) {
    checkCapacity(cs.field(), count);
    List<Bit> bits = secret(cs, x.value(), count);
    cs.enforceEqual(number(bits), x);
    return bits;
  }

  /** Returns all the bits of {@code x}, constrained to encode a number below the modulus. */
  public static List<Bit> split(ConstraintSystem cs, Variable x) {
    List<Bit> bits = secret(cs, x.value(), cs.field().bitLength());
    cs.enforceEqual(number(bits), x);
    BigInteger largest = cs.field().modulus().subtract(BigInteger.ONE);
    Bit equalSoFar = Bit.TRUE;
    for (int i = bits.size() - 1; i >= 0; i--) {
      if (largest.testBit(i)) {
        equalSoFar = Gates.and(cs, equalSoFar, bits.get(i));
      } else {
        Gates.enforceNotBoth(cs, equalSoFar, bits.get(i));
      }
    }
    return bits;
  }

  /** Returns the maximum number of bits that always encode a number below the modulus. */
  public static int capacity(PrimeField field) {
    return field.bitLength() - 1;
  }

  private static void checkCapacity(PrimeField field, int count) {
    checkArgument(
        count <= capacity(field),
        "bit count must be at most %s to stay below the modulus: %s",
        capacity(field),
        count);
  }

  private static void allocate(ConstraintSystem cs, long values, int count, List<Bit> out) {
    int first = cs.allocateBits(values, count);
    for (int i = 0; i < count; i++) {
      Bit bit = new Bit(first + i, false, (values >>> i & 1) != 0);
      cs.enforce(bit.not(), bit, ZERO);
      out.add(bit);
    }
  }

  private static Element valueOf(PrimeField field, List<Bit> bits) {
    byte[] bytes = new byte[field.byteLength()];
    for (int i = 0; i < bits.size(); i++) {
      bytes[i / Byte.SIZE] |= (byte) ((bits.get(i).value() ? 1 : 0) << (i % Byte.SIZE));
    }
    return field.read(MemorySegment.ofArray(bytes), 0).orElseThrow();
  }
}
