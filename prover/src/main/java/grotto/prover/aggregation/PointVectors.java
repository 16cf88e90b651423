package grotto.prover.aggregation;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.Reuse;
import grotto.api.backend.Vector;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;

/** The aggregator's linear operations on arrays in Montgomery layout, which run on a device. */
record PointVectors(Device device) {
  static PointArray toArray(List<Point> points, Arena arena) {
    PointArray array =
        PointArray.allocate(points.getFirst().group(), MONTGOMERY, points.size(), arena);
    for (int i = 0; i < points.size(); i++) {
      array.set(i, points.get(i));
    }
    return array;
  }

  /** Returns a new array with the points of all {@code arrays}. */
  static PointArray concatenate(List<PointArray> arrays, Arena arena) {
    long size = arrays.stream().mapToLong(PointArray::size).sum();
    PointArray all = PointArray.allocate(arrays.getFirst().group(), MONTGOMERY, size, arena);
    long offset = 0;
    for (PointArray array : arrays) {
      all.slice(offset, array.size()).bytes().copyFrom(array.bytes());
      offset += array.size();
    }
    return all;
  }

  static PointArray getLowerHalf(PointArray array) {
    return array.slice(0, array.size() / 2);
  }

  static PointArray getUpperHalf(PointArray array) {
    return array.slice(array.size() / 2, array.size() / 2);
  }

  /** Multiplies each point by its scalar, in place. */
  void scale(PointArray points, List<Element> scalars) {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment bytes = arena.allocate((long) scalars.size() * SCALAR_BYTES, Long.BYTES);
      for (int i = 0; i < scalars.size(); i++) {
        CURVE.fr().write(bytes, (long) i * SCALAR_BYTES, scalars.get(i));
      }
      device.pointVectors().scale(points, points, bytes);
    }
  }

  /**
   * Adds {@code factor} times the upper half of each array to its lower half. The arrays share one
   * call, since a device call has a fixed cost.
   */
  void fold(List<PointArray> arrays, Element factor) {
    try (Arena arena = Arena.ofShared()) {
      PointArray sums =
          concatenate(arrays.stream().map(PointVectors::getUpperHalf).toList(), arena);
      scale(sums, Collections.nCopies((int) sums.size(), factor));
      List<PointArray> lowerHalves = arrays.stream().map(PointVectors::getLowerHalf).toList();
      device.pointVectors().add(sums, sums, concatenate(lowerHalves, arena));
      long offset = 0;
      for (PointArray half : lowerHalves) {
        half.bytes().copyFrom(sums.slice(offset, half.size()).bytes());
        offset += half.size();
      }
    }
  }

  /** Returns Σ scalars[i]·points[i], ignoring points past the last scalar. */
  Point multiScalarMultiply(PointArray points, List<Element> scalars) {
    try (Bases bases = device.msm().load(points.slice(0, scalars.size()), Reuse.ONCE);
        Vector vector = device.allocate(CURVE, scalars.size())) {
      vector.set(scalars);
      return device.msm().sum(bases, vector).normalized();
    }
  }
}
