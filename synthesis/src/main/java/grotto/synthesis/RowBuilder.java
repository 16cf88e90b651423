package grotto.synthesis;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import grotto.api.Checkpoint;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.SparseMatrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds rows term by term. It merges a row's terms of one column and drops those of zero. */
final class RowBuilder {
  /** The approximate number of terms per chunk, which bounds the heap usage of recording. */
  private static final int CHUNK_TERMS = 1 << 22;

  private static final int INITIAL_TERMS = 16;

  /** Consecutive finished rows. */
  record RowChunk(SparseMatrix a, SparseMatrix b, SparseMatrix c) {}

  private final PrimeField field;
  private final CoefficientDictionary dictionary;
  private final MatrixBuilder a = new MatrixBuilder();
  private final MatrixBuilder b = new MatrixBuilder();
  private final MatrixBuilder c = new MatrixBuilder();
  private final List<RowChunk> chunks = new ArrayList<>();

  // The row under construction. A term has its index in the dictionary, or else its sum in a slot.
  private int size;
  private int[] columns = new int[INITIAL_TERMS];
  private int[] indices = new int[INITIAL_TERMS];
  private long[] sums;

  // Maps a column to its term's index. An entry is stale unless that term has the same column.
  private int[] ownTerms = new int[0];
  private int[] importedTerms = new int[0];

  RowBuilder(PrimeField field, CoefficientDictionary dictionary) {
    this.field = field;
    this.dictionary = dictionary;
    sums = new long[INITIAL_TERMS * field.limbCount()];
  }

  void add(int column, Element coefficient) {
    checkArgument(
        coefficient.field() == field,
        "coefficient is not in the circuit's field, whose modulus is %s",
        field.modulus());
    addIndexed(column, dictionary.indexOf(coefficient));
  }

  void add(int column, long coefficient, int shift) {
    addIndexed(column, dictionary.indexOf(coefficient, shift));
  }

  private void addIndexed(int column, int index) {
    int term = findOrReserveTerm(column);
    if (term == size) {
      columns[term] = column;
      indices[term] = index;
      size++;
      return;
    }
    int slot = term * field.limbCount();
    long[] known = dictionary.slots();
    if (indices[term] >= 0) {
      System.arraycopy(known, indices[term] * field.limbCount(), sums, slot, field.limbCount());
      indices[term] = -1;
    }
    field.add(sums, slot, sums, slot, known, index * field.limbCount());
  }

  /** Finds the column's term in the row, or reserves a new one at the end. */
  private int findOrReserveTerm(int column) {
    int key = column >= 0 ? column : ~column;
    int[] table = column >= 0 ? ownTerms : importedTerms;
    if (key >= table.length) {
      table = Arrays.copyOf(table, IntMath.saturatedAdd(key, key / 2 + INITIAL_TERMS));
      ownTerms = column >= 0 ? table : ownTerms;
      importedTerms = column >= 0 ? importedTerms : table;
    }
    if (table[key] < size && columns[table[key]] == column) {
      return table[key];
    }
    if (size == columns.length) {
      columns = Arrays.copyOf(columns, 2 * size);
      indices = Arrays.copyOf(indices, 2 * size);
      sums = Arrays.copyOf(sums, 2 * sums.length);
    }
    table[key] = size;
    return size;
  }

  /** Makes the terms added so far one side of the next row. Sides come in order. */
  void endSide(MatrixId side) {
    MatrixBuilder out = side == MatrixId.A ? a : side == MatrixId.B ? b : c;
    for (int term = 0; term < size; term++) {
      int index =
          indices[term] >= 0 ? indices[term] : dictionary.indexOf(sums, term * field.limbCount());
      if (index != CoefficientDictionary.ZERO) {
        out.add(columns[term], index);
      }
    }
    size = 0;
    out.endRow();
    if (side == MatrixId.C
        && c.rowCount() + a.termCount() + b.termCount() + c.termCount() > CHUNK_TERMS) {
      endChunk();
    }
  }

  /** Returns the rows since the last call, as at least one chunk. */
  List<RowChunk> drainChunks() {
    if (c.rowCount() > 0 || chunks.isEmpty()) {
      endChunk();
    }
    List<RowChunk> drained = List.copyOf(chunks);
    chunks.clear();
    return drained;
  }

  private void endChunk() {
    Checkpoint.pass();
    chunks.add(new RowChunk(a.drain(), b.drain(), c.drain()));
  }
}
