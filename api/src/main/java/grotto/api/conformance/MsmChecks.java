package grotto.api.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.backend.Backend;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.backend.Limits;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Checks of {@link grotto.api.backend.Msm} in one group. */
final class MsmChecks {
  private static final int MAX_BATCH_SIZE = 21;

  private final Device device;
  private final Group group;
  private final PrimeField fr;
  private final ReferenceArithmetic reference;
  private final Sizes sizes;
  private final int medium;

  MsmChecks(Device device, Group group, Sizes sizes) {
    this.device = device;
    this.group = group;
    this.fr = group.curve().fr();
    this.reference = new ReferenceArithmetic(group);
    this.sizes = sizes;
    this.medium = sizes.medium();
  }

  List<Check> listChecks() {
    List<Check> checks =
        new ArrayList<>(
            List.of(
                newCheck("MSM of special points", this::checkSpecialPoints),
                newCheck("MSM of every size", this::checkEverySize),
                newCheck("MSM of skewed scalars", this::checkSkewedScalars),
                newCheck("MSM of repeated, opposite and infinite points", this::checkCollisions),
                newCheck("MSM over witnesses", this::checkWitnesses),
                newCheck("MSM over batches of witnesses", this::checkWitnessBatches),
                newCheck("fixed-base multiplication", this::checkFixedBase),
                newCheck("rejects invalid points", this::checkInvalidPoints)));
    if (sizes.hasLarge()) {
      int size = (1 << (sizes.maxLog() - 1)) + 1027;
      checks.add(newCheck("MSM of " + size + " terms", inputs -> checkSize(inputs, size)));
    }
    return checks;
  }

  /** Returns a check with too little device memory for the points: the MSM streams or throws. */
  static Check newLowMemoryCheck(
      Backend backend, DeviceInfo info, Limits limits, Group group, Sizes sizes) {
    int size = 1 << sizes.exhaustiveLog();
    long deviceBytes = (long) size * (group.pointBytes() + Curve.SCALAR_BYTES);
    return Inputs.newCheck(
        group.curve(),
        group + " MSM in insufficient memory is correct or rejected",
        inputs -> {
          Limits reduced = new Limits(limits.threads(), limits.hostBytes(), deviceBytes);
          try (Device device = backend.open(info, reduced)) {
            new MsmChecks(device, group, sizes).checkSize(inputs, size);
          } catch (InsufficientMemoryException e) {
            Check.assertEquals(
                true, e.requiredBytes() > e.availableBytes(), "requiredBytes > availableBytes");
          }
        });
  }

  private Check newCheck(String name, Consumer<Inputs> body) {
    return Inputs.newCheck(group.curve(), group + " " + name, body);
  }

  private void checkSpecialPoints(Inputs inputs) {
    Element p = inputs.randomScalar();
    Element minusP = p.negate();
    for (List<Element> logarithms :
        List.<List<Element>>of(
            List.of(),
            List.of(p),
            List.of(fr.zero()),
            List.of(p, p),
            List.of(p, minusP),
            List.of(fr.zero(), p, p, minusP))) {
      List<Scalars> scalars = new ArrayList<>();
      for (Element value : List.of(fr.zero(), fr.one(), fr.of(-1), inputs.randomScalar())) {
        scalars.add(inputs.repeat(logarithms.size(), value));
      }
      scalars.add(inputs.sample(logarithms.size(), random -> fr.of(random.nextInt(-1, 2))));
      KnownDiscreteLogPoints points =
          KnownDiscreteLogPoints.of(inputs, group, Layout.BIG_ENDIAN, logarithms);
      for (Reuse reuse : Reuse.values()) {
        assertMsms(inputs, points, reuse, scalars);
      }
    }
  }

  private void checkEverySize(Inputs inputs) {
    int largest = 1 << sizes.exhaustiveLog();
    KnownDiscreteLogPoints points =
        KnownDiscreteLogPoints.distinct(inputs, group, Layout.MONTGOMERY, largest);
    Scalars scalars = inputs.uniformScalars(largest + 1);
    for (int log = 1; log <= sizes.exhaustiveLog(); log++) {
      for (Reuse reuse : Reuse.values()) {
        int size = inputs.randomSize(log);
        assertMsms(inputs, points.prefix(size), reuse, List.of(scalars.slice(0, size + log % 2)));
      }
    }
  }

  private void checkSize(Inputs inputs, int size) {
    KnownDiscreteLogPoints known =
        KnownDiscreteLogPoints.distinct(inputs, group, Layout.BIG_ENDIAN, size);
    Scalars scalars = inputs.uniformScalars(size);
    try (Vector vector = inputs.upload(device, scalars);
        Bases bases = device.msm().load(known.points(), Reuse.ONCE)) {
      Point sum = device.msm().sum(bases, vector);
      reference.assertMultiple(known.computeMsmLogarithm(scalars::get), sum, size + " points");
    }
    List<Witness> batch = List.of(inputs.randomWitness(size, 0.01));
    assertWitnessMsms(known, inputs.randomMask(size, 0.99), Reuse.ONCE, batch);
  }

  private void checkSkewedScalars(Inputs inputs) {
    KnownDiscreteLogPoints points =
        KnownDiscreteLogPoints.distinct(inputs, group, Layout.BIG_ENDIAN, medium);
    List<Scalars> scalars =
        List.of(
            inputs.repeat(medium, fr.zero()),
            inputs.repeat(medium, fr.of(-1)),
            inputs.repeat(medium, inputs.randomScalar()),
            inputs.sample(medium, random -> fr.of(random.nextInt(2))),
            inputs.sample(medium, random -> fr.of(random.nextLong(Long.MAX_VALUE)).twice()),
            inputs.boundaryScalars(medium));
    for (Reuse reuse : Reuse.values()) {
      assertMsms(inputs, points, reuse, scalars);
    }
  }

  private void checkCollisions(Inputs inputs) {
    List<Scalars> scalars =
        List.of(inputs.repeat(medium, inputs.randomScalar()), inputs.uniformScalars(medium));
    for (Reuse reuse : Reuse.values()) {
      assertMsms(inputs, sampleMultiples(inputs, Layout.MONTGOMERY, 1), reuse, scalars);
      assertMsms(
          inputs, sampleMultiples(inputs, Layout.BIG_ENDIAN, 0, 0, 1, -1, 2), reuse, scalars);
    }
  }

  private void checkWitnesses(Inputs inputs) {
    KnownDiscreteLogPoints distinct =
        KnownDiscreteLogPoints.distinct(inputs, group, Layout.BIG_ENDIAN, medium);
    KnownDiscreteLogPoints colliding = sampleMultiples(inputs, Layout.MONTGOMERY, 0, 1, -1);
    List<Witness> batch = new ArrayList<>();
    for (double fieldWireFraction : new double[] {0, 0.02, 0.6, 1}) {
      batch.add(inputs.randomWitness(medium, fieldWireFraction));
    }
    for (Reuse reuse : Reuse.values()) {
      assertWitnessMsms(distinct, inputs.randomMask(medium, 0.3), reuse, batch);
      assertWitnessMsms(colliding, BitMask.range(medium, 3, medium), reuse, batch);
      assertWitnessMsms(distinct, new BitMask(medium), reuse, batch.subList(2, 3));
    }
  }

  /** A backend may use the bits that a batch gives a wire as a bucket index. */
  private void checkWitnessBatches(Inputs inputs) {
    KnownDiscreteLogPoints distinct =
        KnownDiscreteLogPoints.distinct(inputs, group, Layout.MONTGOMERY, medium);
    List<Witness> batch = new ArrayList<>();
    while (batch.size() < MAX_BATCH_SIZE) {
      batch.add(
          batch.size() == 2
              ? batch.getFirst()
              : inputs.randomWitness(medium, batch.size() == 5 ? 0.01 : 0));
    }
    assertWitnessMsms(distinct, inputs.randomMask(medium, 0.9), Reuse.MANY, batch);
    KnownDiscreteLogPoints colliding = sampleMultiples(inputs, Layout.BIG_ENDIAN, 0, 1, -1);
    for (int size : new int[] {1, 3, 11}) {
      assertWitnessMsms(
          colliding, inputs.randomMask(medium, 0.9), Reuse.ONCE, batch.subList(0, size));
    }
  }

  private void checkFixedBase(Inputs inputs) {
    Element logarithm = inputs.randomScalar();
    for (Layout layout : Layout.values()) {
      int size = layout == Layout.MONTGOMERY ? 3 : medium / 4;
      Scalars scalars =
          inputs.sample(size + 3, r -> r.nextBoolean() ? inputs.boundaryScalar(r) : fr.random(r));
      scalars.slice(0, 3).fill(i -> fr.of(i - 1));
      PointArray out = inputs.allocateUnaligned(group, layout, size);
      out.bytes().fill((byte) -1);
      try (Vector vector = inputs.upload(device, scalars)) {
        device.msm().multiples(group.generator().multiply(logarithm), vector, out);
      }
      reference.assertMultiples(
          i -> scalars.get(i).multiply(logarithm), out, size + " multiples as " + layout);
    }
  }

  private void checkInvalidPoints(Inputs inputs) {
    for (Layout layout : Layout.values()) {
      PointArray points = KnownDiscreteLogPoints.distinct(inputs, group, layout, medium).points();
      MemorySegment last = points.slice(medium - 1, 1).bytes();
      last.set(JAVA_BYTE, 9, (byte) ~last.get(JAVA_BYTE, 9));
      assertRejected(points, medium - 1, "a point off the curve");
      addModulus(points.slice(5, 1));
      assertRejected(points, 5, "a coordinate plus q");
      points.set(2, group.infinity());
      points.slice(2, 1).bytes().set(JAVA_BYTE, group.pointBytes() - 1, (byte) 1);
      assertRejected(points, 2, "infinity with a non-zero coordinate");
    }
  }

  private void assertRejected(PointArray points, long index, String description) {
    for (Reuse reuse : Reuse.values()) {
      BitMask all = BitMask.range(medium, 0, medium);
      for (Runnable load :
          List.<Runnable>of(
              () -> device.msm().load(points, reuse).close(),
              () -> device.msm().load(points, all, reuse).close())) {
        long reported = Check.assertThrows(InvalidPointException.class, description, load).index();
        Check.assertEquals(index, reported, "the index of " + description);
      }
    }
  }

  /** Adds q to the point's last coefficient, which does not change its residue. */
  private void addModulus(PointArray point) {
    PrimeField fq = group.curve().fq();
    int carry = 0;
    for (int k = 0; k < fq.byteLength(); k++) {
      int fromEnd = point.layout() == Layout.BIG_ENDIAN ? k + 1 : fq.byteLength() - k;
      int offset = group.pointBytes() - fromEnd;
      carry += Byte.toUnsignedInt(point.bytes().get(JAVA_BYTE, offset));
      carry += fq.modulus().shiftRight(8 * k).intValue() & 0xff;
      point.bytes().set(JAVA_BYTE, offset, (byte) carry);
      carry >>= 8;
    }
  }

  private KnownDiscreteLogPoints sampleMultiples(Inputs inputs, Layout layout, long... factors) {
    return KnownDiscreteLogPoints.sampleMultiples(inputs, group, layout, medium, factors);
  }

  /** Runs the last case twice, to detect a buffer that was not reset. */
  private void assertMsms(
      Inputs inputs, KnownDiscreteLogPoints known, Reuse reuse, List<Scalars> cases) {
    try (Bases bases = device.msm().load(known.points(), reuse)) {
      for (int i = 0; i < cases.size(); i++) {
        String description = known.points().size() + " points loaded for " + reuse + ", case " + i;
        Scalars scalars = cases.get(i);
        try (Vector vector = inputs.upload(device, scalars)) {
          Point sum = device.msm().sum(bases, vector);
          reference.assertMultiple(known.computeMsmLogarithm(scalars::get), sum, description);
          if (i == cases.size() - 1) {
            Check.assertEquals(sum, device.msm().sum(bases, vector), description + ", again");
          }
          scalars.assertEquals(inputs.download(vector), description + ", the scalars afterwards");
        }
      }
    }
  }

  private void assertWitnessMsms(
      KnownDiscreteLogPoints pool, BitMask wires, Reuse reuse, List<Witness> batch) {
    KnownDiscreteLogPoints known = pool.prefix((int) wires.cardinality());
    List<DeviceWitness> deviceWitnesses = batch.stream().map(device::upload).toList();
    try (SparseBases sparseBases = device.msm().load(known.points(), wires, reuse)) {
      List<Point> booleanSums = device.msm().sumBooleanWiresBatch(sparseBases, deviceWitnesses);
      List<Point> fieldSums = device.msm().multiplyFieldWiresBatch(sparseBases, deviceWitnesses);
      String description =
          wires.cardinality() + " of " + wires.size() + " wires loaded for " + reuse;
      int[] wireOf = IntStream.range(0, (int) wires.size()).filter(wires::get).toArray();
      for (int i = 0; i < batch.size(); i++) {
        Witness witness = batch.get(i);
        Element booleanLogarithm =
            known.computeMsmLogarithm(
                k -> maskedValue(witness, witness.booleanValues(), wireOf[k]));
        Element fieldLogarithm =
            known.computeMsmLogarithm(
                k -> maskedValue(witness, witness.fieldWireMask(), wireOf[k]));
        reference.assertMultiple(
            booleanLogarithm, booleanSums.get(i), description + ", boolean wires of witness " + i);
        reference.assertMultiple(
            fieldLogarithm, fieldSums.get(i), description + ", field wires of witness " + i);
      }
      Check.assertEquals(
          booleanSums.getFirst(),
          device.msm().sumBooleanWires(sparseBases, deviceWitnesses.getFirst()),
          description);
      Check.assertEquals(
          fieldSums.getLast(),
          device.msm().multiplyFieldWires(sparseBases, deviceWitnesses.getLast()),
          description);
    } finally {
      deviceWitnesses.forEach(DeviceWitness::close);
    }
  }

  private Element maskedValue(Witness witness, BitMask mask, int wire) {
    return mask.get(wire) ? witness.get(wire) : fr.zero();
  }
}
