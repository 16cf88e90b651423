package grotto.api.backend;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.curve.Point;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Witness;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The sparse bases of a backend that has only dense MSMs: a witness is expanded to a vector. */
record DenseBases(Bases bases, BitMask wires) implements SparseBases {
  /** Computes the MSM over the field-valued wires, or else over the boolean ones. */
  Point computeMsm(Msm msm, Witness witness, boolean fieldWires) {
    try (Arena arena = Arena.ofShared();
        Vector scalars = new HostVector(witness.curve(), wires.cardinality())) {
      MemorySegment bytes = arena.allocate(wires.cardinality() * SCALAR_BYTES, Long.BYTES);
      BitMask selected = fieldWires ? witness.fieldWireMask() : witness.booleanValues();
      for (long wire = selected.nextSetBit(0);
          wire < selected.size();
          wire = selected.nextSetBit(wire + 1)) {
        if (wires.get(wire)) {
          long offset = wires.rank(wire) * SCALAR_BYTES;
          if (fieldWires) {
            long source = selected.rank(wire) * SCALAR_BYTES;
            MemorySegment.copy(witness.values(), source, bytes, offset, SCALAR_BYTES);
          } else {
            bytes.set(JAVA_BYTE, offset, (byte) 1);
          }
        }
      }
      scalars.write(0, bytes);
      return msm.sum(bases, scalars);
    }
  }

  @Override
  public void close() {
    bases.close();
  }
}
