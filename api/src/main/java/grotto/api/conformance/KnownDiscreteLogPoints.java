package grotto.api.conformance;

import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Points whose discrete logarithms are known, so that any linear combination is one multiple of the
 * generator.
 *
 * @param logarithms those of the first points; the rest repeat them
 */
record KnownDiscreteLogPoints(PointArray points, Scalars logarithms) {
  private static final int ROW = 256;

  /** A prime, so that no stride of a kernel maps to a single point. */
  private static final int PERIOD = 65_521;

  /** Computes the multiples of the generator by {@code logarithms}. */
  static KnownDiscreteLogPoints of(
      Inputs inputs, Group group, Layout layout, List<Element> logarithms) {
    PointArray points = inputs.allocateUnaligned(group, layout, logarithms.size());
    for (int i = 0; i < logarithms.size(); i++) {
      points.set(i, group.generator().multiply(logarithms.get(i)));
    }
    return new KnownDiscreteLogPoints(points, inputs.of(logarithms));
  }

  /** Returns points that are distinct within a period: each is a row point plus a column point. */
  static KnownDiscreteLogPoints distinct(Inputs inputs, Group group, Layout layout, int size) {
    PrimeField fr = group.curve().fr();
    int distinct = Math.min(size, PERIOD);
    Element rowStep = inputs.randomScalar();
    Element columnStep = inputs.randomScalar();
    List<Point> rows = computeProgression(group, rowStep, Math.ceilDiv(distinct, ROW));
    List<Point> columns = computeProgression(group, columnStep, Math.min(distinct, ROW));
    PointArray points = inputs.allocateUnaligned(group, layout, size);
    Parallel.forRanges(
        distinct,
        ROW,
        (from, to) ->
            addToEach(rows.get((int) (from / ROW)), columns, points.slice(from, to - from)));
    for (int from = PERIOD; from < size; from += PERIOD) {
      int count = Math.min(PERIOD, size - from);
      points.slice(from, count).bytes().copyFrom(points.slice(0, count).bytes());
    }
    return new KnownDiscreteLogPoints(
        points,
        inputs.tabulate(
            distinct,
            i ->
                rowStep.multiply(fr.of(i / ROW + 1)).add(columnStep.multiply(fr.of(i % ROW + 1)))));
  }

  /** Returns {@code size} points, each a random one of {@code factors} times one random point. */
  static KnownDiscreteLogPoints sampleMultiples(
      Inputs inputs, Group group, Layout layout, int size, long... factors) {
    Element base = inputs.randomScalar();
    List<Element> multiples =
        LongStream.of(factors).mapToObj(group.curve().fr()::of).map(base::multiply).toList();
    PointArray pool = of(inputs, group, layout, multiples).points();
    PointArray points = inputs.allocateUnaligned(group, layout, size);
    int[] indices = inputs.random.ints(size, 0, factors.length).toArray();
    for (int i = 0; i < size; i++) {
      points.slice(i, 1).bytes().copyFrom(pool.slice(indices[i], 1).bytes());
    }
    return new KnownDiscreteLogPoints(
        points, inputs.tabulate(size, i -> multiples.get(indices[i])));
  }

  Element logarithm(int index) {
    return logarithms.get(index % logarithms.size());
  }

  KnownDiscreteLogPoints prefix(int size) {
    return new KnownDiscreteLogPoints(points.slice(0, size), logarithms);
  }

  /** Returns the logarithm of Σ scalars(i)·points[i]. */
  Element computeMsmLogarithm(IntFunction<Element> scalars) {
    return Scalars.sum(
        logarithms.fr(),
        (int) points.size(),
        (from, to) -> {
          Element sum = logarithms.fr().zero();
          for (int i = from; i < to; i++) {
            sum = sum.add(logarithm(i).multiply(scalars.apply(i)));
          }
          return sum;
        });
  }

  private static List<Point> computeProgression(Group group, Element logarithm, int count) {
    Point step = group.generator().multiply(logarithm).normalized();
    return Stream.iterate(step, step::add).limit(count).map(Point::normalized).toList();
  }

  /** Affine additions that share one inversion. */
  private static void addToEach(Point left, List<Point> rights, PointArray out) {
    Element[] prefixProducts = new Element[(int) out.size()];
    Element product = left.group().field().one();
    for (int i = 0; i < prefixProducts.length; i++) {
      prefixProducts[i] = product;
      product = product.multiply(rights.get(i).x().subtract(left.x()));
    }
    Element inverse = product.inverse();
    for (int i = prefixProducts.length - 1; i >= 0; i--) {
      Point right = rights.get(i);
      Element slope = right.y().subtract(left.y()).multiply(inverse).multiply(prefixProducts[i]);
      inverse = inverse.multiply(right.x().subtract(left.x()));
      Element x = slope.square().subtract(left.x()).subtract(right.x());
      out.set(i, left.group().affine(x, slope.multiply(left.x().subtract(x)).subtract(left.y())));
    }
  }
}
