package grotto.prover;

import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.Field;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Points that are off the curve or outside its subgroup. */
public final class InvalidPoints {
  private InvalidPoints() {}

  /** Returns any point of a group's curve, so one outside the subgroup unless that is all of it. */
  public static Point onCurve(Group group, RandomGenerator random) {
    Field field = group.field();
    while (true) {
      Element x =
          field.fromCoefficients(
              Stream.generate(() -> field.prime().random(random)).limit(field.degree()).toList());
      Optional<Element> y = field.squareRoot(x.square().multiply(x).add(group.b()));
      if (y.isPresent()) {
        return group.affine(x, y.get());
      }
    }
  }

  /** Returns a point of order r on another curve y² = x³ + b', which the same formulas serve. */
  public static Point offCurve(Group group) {
    Element four = group.field().one().twice().twice();
    return group.affine(
        group.generator().x().multiply(four), group.generator().y().multiply(four.twice()));
  }
}
