package grotto.backend.opencl;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.backend.Limits;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Witness;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The paths that let a large circuit run on a device with little memory. */
@Tag("opencl")
class LimitedMemoryTest {
  private static final Curve CURVE = Curve.BN254;
  private static final PrimeField FR = CURVE.fr();
  private static final int SIZE = 1024;
  private static final long VECTOR_BYTES = (long) SIZE * SCALAR_BYTES;

  private final Random random = new Random(1);

  @Test
  void spillsVectorToHostWhenWitnessDoesNotFit() {
    List<Element> values = generateValues(SIZE);
    try (Device device = open(Long.MAX_VALUE, VECTOR_BYTES * 5 / 2)) {
      try (Vector first = device.allocate(CURVE, SIZE);
          Vector second = device.allocate(CURVE, SIZE)) {
        first.set(values);
        second.set(values.reversed());
        assertThatThrownBy(() -> device.allocate(CURVE, SIZE))
            .isInstanceOf(InsufficientMemoryException.class);

        try (DeviceWitness _ = device.upload(Witness.of(CURVE, generateValues(SIZE)))) {
          assertThat(device.hostBytesInUse() - hostBytesOfHandles(device)).isEqualTo(VECTOR_BYTES);
          device.vectors().combine(first, FR.one(), first, FR.zero(), second);
          assertThat(first.toList()).isEqualTo(values);
          assertThat(second.toList()).isEqualTo(values.reversed());
        }
      }
      assertThat(device.hostBytesInUse()).isZero();
    }
  }

  @Test
  void spillsNothingBeyondHostLimit() {
    try (Device device = open(VECTOR_BYTES - 1, VECTOR_BYTES * 5 / 2);
        Vector _ = device.allocate(CURVE, SIZE);
        Vector _ = device.allocate(CURVE, SIZE)) {
      assertThatThrownBy(() -> device.upload(Witness.of(CURVE, generateValues(SIZE))))
          .isInstanceOf(InsufficientMemoryException.class);
    }
  }

  @Test
  void multipliesFieldWiresOfSharedMaskFromCompactBases() {
    BitMask wires = BitMask.range(SIZE + 70, 70, SIZE + 70);
    BitMask fieldWires = new BitMask(wires.size());
    random.longs(40, 0, wires.size()).forEach(fieldWires::add);
    PointArray points =
        PointArray.allocate(CURVE.g1(), PointArray.Layout.BIG_ENDIAN, SIZE, Arena.ofAuto());
    Point point = CURVE.g1().infinity();
    for (int i = 0; i < SIZE; i++) {
      point = point.add(CURVE.g1().generator());
      points.set(i, point);
    }
    try (Device device = open(Long.MAX_VALUE, points.bytes().byteSize());
        SparseBases bases = device.msm().load(points, wires, Reuse.ONCE)) {
      List<DeviceWitness> batch = new ArrayList<>();
      List<Point> expected = new ArrayList<>();
      for (int i = 0; i < 2; i++) {
        Witness witness = generateWitness(fieldWires);
        batch.add(device.upload(witness));
        Element logarithm = FR.zero();
        for (int k = 0; k < SIZE; k++) {
          logarithm = logarithm.add(witness.get(70 + k).multiply(FR.of(k + 1)));
        }
        expected.add(CURVE.g1().generator().multiply(logarithm));
      }
      assertThat(device.msm().multiplyFieldWiresBatch(bases, batch)).isEqualTo(expected);

      // The points do not fit the device, so only the compact copy can still give the results.
      points.bytes().fill((byte) -1);
      assertThat(device.msm().multiplyFieldWiresBatch(bases, batch)).isEqualTo(expected);
    }
  }

  private Witness generateWitness(BitMask fieldWires) {
    MemorySegment values = Arena.ofAuto().allocate(fieldWires.cardinality() * SCALAR_BYTES);
    for (long offset = 0; offset < values.byteSize(); offset += SCALAR_BYTES) {
      FR.write(values, offset, FR.random(random));
    }
    return new Witness(CURVE, new BitMask(fieldWires.size()), fieldWires, values);
  }

  private List<Element> generateValues(int count) {
    return Stream.generate(() -> FR.random(random)).limit(count).toList();
  }

  private static long hostBytesOfHandles(Device device) {
    return device.info().memoryBytes() == 0 ? device.bytesInUse() : 0;
  }

  private static Device open(long hostBytes, long deviceBytes) {
    Backend backend = new OpenClBackend();
    return backend.open(backend.devices().getFirst(), new Limits(2, hostBytes, deviceBytes));
  }
}
