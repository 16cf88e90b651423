package grotto.api.r1cs;

/**
 * One use of a {@link Block}.
 *
 * @param firstRow the row of the whole circuit at which the block's rows start
 * @param firstWire the wire that column 0 stands for
 * @param imports the wires that columns -1, -2, ... stand for; shared, so never changed
 */
@SuppressWarnings("ArrayRecordComponent") // Read in hot loops, and never compared.
public record Instance(long firstRow, long firstWire, long[] imports) {
  /** Returns the wire that a column stands for. */
  public long wire(int column) {
    return column >= 0 ? firstWire + column : imports[~column];
  }
}
