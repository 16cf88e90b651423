package grotto.api.conformance;

import grotto.api.backend.Ability;
import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.Limits;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * The checks that every backend must pass, for the abilities that it declares. Inputs are seeded,
 * so a failure is reproducible. Each can be the body of a JUnit dynamic test.
 */
public final class Conformance {
  private Conformance() {}

  /**
   * Opens a device and returns its checks, to be run in order. Closing the stream closes the
   * device.
   *
   * @param maxLog the largest MSM or NTT has between 2^(maxLog - 1) and 2^maxLog terms, which
   *     should exceed the backend's largest algorithm threshold. Every smaller power-of-two range
   *     is checked too, up to 2^18 on a GPU and 2^14 elsewhere.
   */
  public static Stream<Check> checks(Backend backend, DeviceInfo info, Limits limits, int maxLog) {
    Device device = backend.open(info, limits);
    Sizes sizes = Sizes.of(info, maxLog);
    List<Check> checks = new ArrayList<>();
    for (Curve curve : Curve.values()) {
      if (info.supports(Ability.VECTORS, curve)) {
        checks.addAll(new VectorChecks(device, curve, sizes).listChecks());
      }
      if (info.supports(Ability.NTT, curve)) {
        checks.addAll(new NttChecks(device, curve, sizes).listChecks());
      }
      if (info.supports(Ability.MSM, curve)) {
        for (Group group : List.of(curve.g1(), curve.g2())) {
          checks.addAll(new MsmChecks(device, group, sizes).listChecks());
          if (sizes.hasLarge() && info.memoryBytes() > 0) {
            checks.add(MsmChecks.newLowMemoryCheck(backend, info, limits, group, sizes));
          }
        }
      }
      if (info.supports(Ability.POINT_VECTORS, curve)) {
        for (Group group : List.of(curve.g1(), curve.g2())) {
          checks.addAll(new PointVectorChecks(device, group, sizes).listChecks());
          if (info.memoryBytes() > 0 && (sizes.hasLarge() || group == curve.g1())) {
            checks.add(PointVectorChecks.newOutOfCoreCheck(backend, info, limits, group, sizes));
          }
        }
      }
      if (info.curves().contains(curve)) {
        checks.addAll(new LifecycleChecks(device, curve).listChecks());
      }
    }
    checks.addAll(new TransferChecks(device, Collections.min(info.curves()), sizes).listChecks());
    checks.add(LifecycleChecks.newCloseCheck(backend, info, limits));
    return checks.stream().map(check -> withLeakCheck(device, check)).onClose(device::close);
  }

  private static Check withLeakCheck(Device device, Check check) {
    return new Check(
        check.name(),
        () -> {
          long before = device.bytesInUse();
          check.body().run();
          Check.assertEquals(
              before, device.bytesInUse(), "bytes in use once all handles are closed");
        });
  }
}
