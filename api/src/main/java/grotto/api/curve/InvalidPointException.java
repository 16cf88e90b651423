package grotto.api.curve;

import grotto.api.BadInputException;

/** An entry of a {@link PointArray} is not the canonical encoding of a point on the curve. */
public final class InvalidPointException extends BadInputException {
  private final long index;

  public InvalidPointException(long index) {
    super("point " + index + " is not on the curve");
    this.index = index;
  }

  /** Returns the entry's position in its array. */
  public long index() {
    return index;
  }
}
