package grotto.prover.backends;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import grotto.api.backend.Ability;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.PointVectorOps;
import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import java.lang.foreign.Arena;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PointVectorFallbackDeviceTest {
  private final List<String> calls = new ArrayList<>();

  @Test
  void opensTheHostOnlyForUnsupportedCurvesAndClosesIt() {
    Device primary = createRecordingDevice("primary");
    Device device =
        new PointVectorFallbackDevice(
            primary,
            primary,
            () -> {
              calls.add("host.open");
              return createRecordingDevice("host");
            });

    addPoints(device, Curve.BN254);
    addPoints(device, Curve.BLS12_381);
    addPoints(device, Curve.BLS12_381);
    device.close();

    assertThat(calls)
        .containsExactly(
            "primary.add", "host.open", "host.add", "host.add", "primary.close", "host.close");
    assertThatIllegalStateException().isThrownBy(() -> addPoints(device, Curve.BLS12_381));
  }

  @Test
  void overridesEveryMethodSoThatNoDefaultBypassesTheDelegate() {
    assertThat(PointVectorFallbackDevice.class.getMethods())
        .filteredOn(Method::isDefault)
        .isEmpty();
  }

  private static void addPoints(Device device, Curve curve) {
    PointArray points =
        PointArray.allocate(curve.g1(), PointArray.Layout.MONTGOMERY, 1, Arena.ofAuto());
    device.pointVectors().add(points, points, points);
  }

  private Device createRecordingDevice(String name) {
    DeviceInfo info =
        new DeviceInfo(0, name, false, 0, Set.of(Curve.BN254), Set.of(Ability.POINT_VECTORS));
    return (Device)
        Proxy.newProxyInstance(
            Device.class.getClassLoader(),
            new Class<?>[] {Device.class, PointVectorOps.class},
            (proxy, method, _) ->
                switch (method.getName()) {
                  case "info" -> info;
                  case "pointVectors" -> proxy;
                  default -> calls.add(name + "." + method.getName());
                });
  }
}
