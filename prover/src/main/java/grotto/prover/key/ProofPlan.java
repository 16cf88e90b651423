package grotto.prover.key;

import com.google.common.base.Suppliers;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import java.util.function.Supplier;

/**
 * What a proof reads from a key, plain or prepared.
 *
 * @param rows the A and B matrices that {@code strategy} evaluates
 */
public record ProofPlan(QuotientStrategy strategy, KeySections sections, Supplier<Shape> rows) {
  /** Returns the plan that takes H and L from a prepared file. */
  public ProofPlan withPreparedSections(PreparedSections prepared) {
    MatrixId offsetMatrix = prepared.offsetMatrix();
    return new ProofPlan(
        QuotientStrategy.PREPARED,
        new KeySections(prepared.h(), prepared.l(), sections.a(), sections.unusedB(), sections.b()),
        offsetMatrix == null
            ? rows
            : Suppliers.memoize(() -> RowOffsets.remove(rows.get(), offsetMatrix)));
  }
}
