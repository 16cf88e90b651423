package grotto.api.r1cs;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.curve.Curve;
import grotto.api.field.Element;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A value for every wire, as bits plus field elements. Wire 0 is the constant 1, the other public
 * inputs follow it, and the auxiliary wires come last. Whoever allocated the memory frees it.
 *
 * @param booleanValues the wires that are not field-valued and hold 1; the rest of them hold 0
 * @param fieldWireMask the wires that may hold any value, 0 and 1 included
 * @param values the canonical scalars of the field-valued wires, in wire order
 */
public record Witness(
    Curve curve, BitMask booleanValues, BitMask fieldWireMask, MemorySegment values) {
  public Witness {
    if (booleanValues.size() != fieldWireMask.size()
        || values.byteSize() != fieldWireMask.cardinality() * SCALAR_BYTES) {
      throw new IllegalArgumentException(
          "booleanValues has %s wires and values has %s bytes, expected %s and %s"
              .formatted(
                  booleanValues.size(),
                  values.byteSize(),
                  fieldWireMask.size(),
                  fieldWireMask.cardinality() * SCALAR_BYTES));
    }
  }

  /** Partitions a list of values, one for each wire, into bits and field elements. */
  public static Witness of(Curve curve, List<Element> wires) {
    BitMask booleanValues = new BitMask(wires.size());
    BitMask fieldWires = new BitMask(wires.size());
    for (int wire = 0; wire < wires.size(); wire++) {
      if (!wires.get(wire).isZero()) {
        (wires.get(wire).equals(curve.fr().one()) ? booleanValues : fieldWires).add(wire);
      }
    }
    MemorySegment values =
        Arena.ofAuto().allocate(fieldWires.cardinality() * SCALAR_BYTES, Long.BYTES);
    for (long wire = fieldWires.nextSetBit(0);
        wire < fieldWires.size();
        wire = fieldWires.nextSetBit(wire + 1)) {
      curve.fr().write(values, fieldWires.rank(wire) * SCALAR_BYTES, wires.get((int) wire));
    }
    return new Witness(curve, booleanValues, fieldWires, values);
  }

  /** Returns the number of wires. */
  public long size() {
    return booleanValues.size();
  }

  /** Returns the value of a wire. */
  public Element get(long wire) {
    if (fieldWireMask.get(wire)) {
      return curve.fr().read(values, fieldWireMask.rank(wire) * SCALAR_BYTES).orElseThrow();
    }
    return booleanValues.get(wire) ? curve.fr().one() : curve.fr().zero();
  }
}
