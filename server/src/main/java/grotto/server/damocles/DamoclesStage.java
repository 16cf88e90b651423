package grotto.server.damocles;

import java.util.Locale;

/** The sealing stages that a processor can serve. */
public enum DamoclesStage {
  C2,
  SNAP_PROVE;

  /** Returns Damocles's name for the stage. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
