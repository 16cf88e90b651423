package grotto.filecoin.internal.circuit;

import grotto.api.circuit.Circuit;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.SectorSize;

/** Circuits whose values are all zero, which is sufficient to record their shapes. */
public final class BlankCircuits {
  private BlankCircuits() {}

  /** Returns the blank circuit of {@code id}. */
  public static Circuit of(CircuitId id) {
    SectorSize size = id.size();
    return switch (id.kind()) {
      case POREP -> PorepCircuit.blank(size);
      case SNAP -> SnapCircuit.blank(size);
      case WINDOW_POST ->
          PostCircuit.blank(size, size.windowSectors(), PostCircuit.WINDOW_CHALLENGES);
      case WINNING_POST -> PostCircuit.blank(size, PostCircuit.WINNING_CHALLENGES, 1);
    };
  }
}
