package grotto.api.conformance;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Witness;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/** The seeded scalars, masks and witnesses of one check, and the memory that holds them. */
final class Inputs {
  final RandomGenerator random;
  final Arena memory;
  private final Curve curve;
  private final PrimeField fr;

  private Inputs(Curve curve, long seed, Arena memory) {
    this.curve = curve;
    this.fr = curve.fr();
    this.random = new SplittableRandom(seed);
    this.memory = memory;
  }

  /** Returns a check whose inputs are seeded by its name, and freed when it ends. */
  static Check newCheck(Curve curve, String name, Consumer<Inputs> body) {
    return new Check(
        name,
        () -> {
          try (Arena memory = Arena.ofShared()) {
            body.accept(new Inputs(curve, name.hashCode(), memory));
          }
        });
  }

  /** Returns inputs for another thread. */
  Inputs fork() {
    return new Inputs(curve, random.nextLong(), memory);
  }

  Element randomScalar() {
    return fr.random(random);
  }

  Scalars allocateZeros(int size) {
    return new Scalars(fr, memory.allocate((long) size * SCALAR_BYTES, Long.BYTES));
  }

  Scalars tabulate(int size, IntFunction<Element> value) {
    return allocateZeros(size).fill(value);
  }

  Scalars of(List<Element> values) {
    return tabulate(values.size(), values::get);
  }

  Scalars repeat(int size, Element value) {
    return tabulate(size, _ -> value);
  }

  /** Seeds a generator for each scalar, so that the result does not depend on thread scheduling. */
  Scalars sample(int size, Function<RandomGenerator, Element> source) {
    long seed = random.nextLong();
    return tabulate(size, i -> source.apply(new SplittableRandom(seed + i)));
  }

  Scalars uniformScalars(int size) {
    return sample(size, fr::random);
  }

  Scalars boundaryScalars(int size) {
    return sample(size, this::boundaryScalar);
  }

  /** Returns a scalar around 0, r, r/2 or a power of two, where signed digits carry. */
  Element boundaryScalar(RandomGenerator source) {
    BigInteger center =
        switch (source.nextInt(3)) {
          case 0 -> BigInteger.ZERO;
          case 1 -> fr.modulus().shiftRight(1);
          default -> BigInteger.ONE.shiftLeft(source.nextInt(fr.bitLength()));
        };
    return fr.reduce(center.add(BigInteger.valueOf(source.nextInt(-2, 3))));
  }

  /** Returns a size above 2^(log - 1) and at most 2^log. */
  int randomSize(int log) {
    return (1 << log) - (log % 3 == 0 ? 0 : random.nextInt(1 << (log - 1)));
  }

  BitMask randomMask(int size, double density) {
    BitMask mask = new BitMask(size, memory);
    for (int i = 0; i < size; i++) {
      if (random.nextDouble() < density) {
        mask.add(i);
      }
    }
    return mask;
  }

  /** Returns a witness whose field-valued wires include zeros and ones. */
  Witness randomWitness(int size, double fieldWireFraction) {
    BitMask fieldWireMask = randomMask(size, fieldWireFraction);
    BitMask booleanValues = new BitMask(size, memory);
    for (int wire = 0; wire < size; wire++) {
      if (!fieldWireMask.get(wire) && random.nextInt(4) > 0) {
        booleanValues.add(wire);
      }
    }
    Scalars values =
        sample(
            (int) fieldWireMask.cardinality(),
            r -> r.nextInt(8) == 0 ? fr.of(r.nextInt(-1, 2)) : fr.random(r));
    return new Witness(curve, booleanValues, fieldWireMask, values.bytes());
  }

  /** Returns points at an odd address, since key files do not align them. */
  PointArray allocateUnaligned(Group group, Layout layout, int size) {
    long bytes = (long) size * group.pointBytes();
    return new PointArray(group, layout, memory.allocate(bytes + 1, Long.BYTES).asSlice(1));
  }

  Vector upload(Device device, Scalars values) {
    Vector vector = device.allocate(curve, values.size());
    vector.write(0, values.bytes());
    return vector;
  }

  Scalars download(Vector vector) {
    return allocateZeros((int) vector.size()).read(vector);
  }
}
