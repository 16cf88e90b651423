package grotto.synthesis.gadget;

import static grotto.api.curve.Curve.BN254;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import grotto.api.circuit.Bit;
import grotto.api.circuit.ConstraintSystem;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GatesTest {
  /** Every way to pass a gate 0 or 1. */
  private enum Operand {
    FALSE,
    TRUE,
    WIRE_0,
    WIRE_1,
    NOT_WIRE_1,
    NOT_WIRE_0;

    boolean value() {
      return this == TRUE || this == WIRE_1 || this == NOT_WIRE_0;
    }

    Bit allocate(ConstraintSystem cs) {
      boolean negated = this == NOT_WIRE_0 || this == NOT_WIRE_1;
      Bit wire = Bits.secret(cs, value() != negated);
      return this == FALSE || this == TRUE ? Bit.constant(value()) : negated ? wire.not() : wire;
    }
  }

  @Test
  void everyGateIsCorrectAndConstrainsItsWiresForEveryKindOfOperand() {
    for (List<Operand> kinds :
        Lists.cartesianProduct(Collections.nCopies(3, List.of(Operand.values())))) {
      boolean a = kinds.get(0).value();
      boolean b = kinds.get(1).value();
      boolean c = kinds.get(2).value();
      long set = IntStream.range(0, 3).filter(i -> kinds.get(i).value()).count();
      List<Bit> results = GadgetAssertions.runSatisfied(BN254, cs -> gates(cs, kinds));
      assertThat(results)
          .as("%s", kinds)
          .extracting(Bit::value)
          .containsExactly(a ^ b, a && b, a || b, a ? b : c, set >= 2);
      GadgetAssertions.assertConstrained(BN254, 4, cs -> gates(cs, kinds));
    }
  }

  private static List<Bit> gates(ConstraintSystem cs, List<Operand> kinds) {
    Bit a = kinds.get(0).allocate(cs);
    Bit b = kinds.get(1).allocate(cs);
    Bit c = kinds.get(2).allocate(cs);
    List<Bit> results =
        List.of(
            Gates.xor(cs, a, b),
            Gates.and(cs, a, b),
            Gates.or(cs, a, b),
            Gates.choose(cs, a, b, c),
            Gates.majority(cs, a, b, c));
    results.forEach(bit -> cs.enforceEqual(bit, Bit.constant(bit.value())));
    return results;
  }
}
