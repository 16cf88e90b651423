package grotto.prover.pairing;

import grotto.api.curve.Point;
import grotto.api.field.Element;
import java.util.ArrayList;
import java.util.List;

/**
 * The tangent and chord lines of the Miller loop for one point of G2. They do not depend on the G1
 * argument, so those of a verifying key are computed once. Immutable.
 */
public final class PreparedG2 {
  /** The line {@code yCoefficient}·y + {@code xCoefficient}·x + {@code constant} = 0. */
  record Line(Element yCoefficient, Element xCoefficient, Element constant) {}

  /** Empty for infinity, which pairs to 1. */
  final List<Line> lines;

  PreparedG2(List<Line> lines) {
    this.lines = lines;
  }

  /** The loop's running point, in homogeneous coordinates (Costello, Lange and Naehrig, 2010). */
  static final class Builder {
    private final List<Line> lines = new ArrayList<>();
    private final Element tripleB;
    private Element x;
    private Element y;
    private Element z;

    Builder(Point start) {
      tripleB = triple(start.group().b());
      x = start.x();
      y = start.y();
      z = start.group().field().one();
    }

    /** Records the tangent, and doubles the point. */
    void addTangent() {
      Element yy = y.square();
      Element e = tripleB.multiply(z.square());
      Element f = triple(e);
      Element h = y.multiply(z).twice();
      lines.add(new Line(h, triple(x.square()).negate(), yy.subtract(e)));
      x = x.multiply(y).twice().multiply(yy.subtract(f));
      y = yy.add(f).square().subtract(triple(e.twice().square()));
      z = yy.multiply(h).twice().twice();
    }

    /** Records the chord through {@code other}, which is not ± the point, and adds it. */
    void addChord(Point other) {
      Element deltaY = y.subtract(other.y().multiply(z));
      Element deltaX = x.subtract(other.x().multiply(z));
      Element constant = deltaY.multiply(other.x()).subtract(deltaX.multiply(other.y()));
      lines.add(new Line(deltaX, deltaY.negate(), constant));
      Element deltaXSquared = deltaX.square();
      Element deltaXCubed = deltaXSquared.multiply(deltaX);
      Element g = x.multiply(deltaXSquared);
      Element h = deltaXCubed.add(z.multiply(deltaY.square())).subtract(g.twice());
      x = deltaX.multiply(h);
      y = deltaY.multiply(g.subtract(h)).subtract(y.multiply(deltaXCubed));
      z = z.multiply(deltaXCubed);
    }

    PreparedG2 build() {
      return new PreparedG2(List.copyOf(lines));
    }

    private static Element triple(Element value) {
      return value.twice().add(value);
    }
  }
}
