package grotto.synthesis.gadget;

import static com.google.common.base.Preconditions.checkArgument;

import grotto.api.field.Element;
import grotto.api.field.Field;
import java.util.Arrays;

/** Small dense matrices over a field, as arrays of rows. */
final class Matrices {
  private Matrices() {}

  /** Returns the vector that is 1 at {@code index} and 0 elsewhere. */
  static Element[] unit(Field field, int length, int index) {
    Element[] unit = new Element[length];
    Arrays.setAll(unit, i -> i == index ? field.one() : field.zero());
    return unit;
  }

  static Element[] apply(Element[][] matrix, Element[] vector) {
    Element[] image = new Element[matrix.length];
    for (int i = 0; i < image.length; i++) {
      image[i] = matrix[i][0].multiply(vector[0]);
      for (int j = 1; j < vector.length; j++) {
        image[i] = image[i].add(matrix[i][j].multiply(vector[j]));
      }
    }
    return image;
  }

  static Element[][] multiply(Element[][] left, Element[][] right) {
    Element[][] columns = new Element[right[0].length][right.length];
    for (int j = 0; j < columns.length; j++) {
      for (int i = 0; i < right.length; i++) {
        columns[j][i] = right[i][j];
      }
    }
    return Arrays.stream(left).map(row -> apply(columns, row)).toArray(Element[][]::new);
  }

  /** Gauss-Jordan elimination. */
  static Element[][] inverse(Element[][] matrix) {
    int size = matrix.length;
    Element[][] rows = new Element[size][];
    for (int i = 0; i < size; i++) {
      rows[i] = unit(matrix[0][0].field(), 2 * size, size + i);
      System.arraycopy(matrix[i], 0, rows[i], 0, size);
    }
    for (int column = 0; column < size; column++) {
      int pivotRow = column;
      while (rows[pivotRow][column].isZero()) {
        pivotRow++;
        checkArgument(pivotRow < size, "matrix is singular: column %s has no pivot", column);
      }
      Element scale = rows[pivotRow][column].inverse();
      Element[] pivot = Arrays.stream(rows[pivotRow]).map(scale::multiply).toArray(Element[]::new);
      rows[pivotRow] = rows[column];
      for (Element[] row : rows) {
        Element factor = row[column];
        Arrays.setAll(row, j -> row[j].subtract(factor.multiply(pivot[j])));
      }
      rows[column] = pivot;
    }
    return Arrays.stream(rows)
        .map(row -> Arrays.copyOfRange(row, size, 2 * size))
        .toArray(Element[][]::new);
  }
}
