package grotto.api.backend;

import grotto.api.curve.Curve;
import java.util.EnumSet;
import java.util.Set;

/**
 * What a backend says of a device before it is opened.
 *
 * @param index its position in {@link Backend#devices}
 * @param gpu whether it is a real accelerator, and not the host's processor behind a driver
 * @param memoryBytes its total memory, or 0 if it uses the host's
 */
public record DeviceInfo(
    int index,
    String name,
    boolean gpu,
    long memoryBytes,
    Set<Curve> curves,
    Set<Ability> abilities) {
  // Compiled backends call complete(), so these two sets never grow.
  private static final Set<Curve> COMPLETE_CURVES = Set.of(Curve.BN254, Curve.BLS12_381);
  private static final Set<Ability> PROVING_ABILITIES =
      Set.of(Ability.MSM, Ability.NTT, Ability.VECTORS);

  public DeviceInfo {
    curves = Set.copyOf(curves);
    abilities = Set.copyOf(abilities);
  }

  /**
   * Describes a device that runs a whole proof: MSM, NTT and vectors on BN254 and BLS12-381.
   * Declare any other ability through {@link #withAbility}.
   */
  public static DeviceInfo complete(int index, String name, boolean gpu, long memoryBytes) {
    return new DeviceInfo(index, name, gpu, memoryBytes, COMPLETE_CURVES, PROVING_ABILITIES);
  }

  /** Returns this description with one more ability. */
  public DeviceInfo withAbility(Ability ability) {
    Set<Ability> extended = EnumSet.of(ability);
    extended.addAll(abilities);
    return new DeviceInfo(index, name, gpu, memoryBytes, curves, extended);
  }

  /** Returns whether the device has an ability on a curve. */
  public boolean supports(Ability ability, Curve curve) {
    return abilities.contains(ability) && curves.contains(curve);
  }

  /** Returns whether the device has every ability that a proof needs, on every curve. */
  public boolean isComplete() {
    return curves.size() == Curve.values().length && abilities.containsAll(PROVING_ABILITIES);
  }
}
