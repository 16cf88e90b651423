package grotto.backend.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import grotto.api.backend.Backend;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.Limits;
import grotto.api.backend.Reuse;
import grotto.api.backend.Vector;
import grotto.api.conformance.Check;
import grotto.api.conformance.Conformance;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.api.field.Element;
import grotto.backend.gpu.GpuDevice;
import grotto.backend.gpu.driver.DeviceProperties;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** On PoCL, this tests the kernels and the host logic that CUDA shares. */
class OpenClBackendTest {
  private static final Backend BACKEND = new OpenClBackend();

  /** The checks of one group cover every path of the host code and compile the fewest kernels. */
  private static final String MSM_CHECKS = "bn254 G1 MSM.*";

  @TestFactory
  @Tag("opencl")
  Stream<DynamicTest> conforms() {
    return createTests(BACKEND, Limits.none(), 9, ".*");
  }

  @TestFactory
  @Tag("opencl")
  Stream<DynamicTest> splitsMsmsUnderLowMemoryLimit() {
    return createTests(BACKEND, new Limits(2, Long.MAX_VALUE, 128 << 10), 9, MSM_CHECKS);
  }

  @Test
  @Tag("opencl")
  void streamsPointsThatDoNotFit() {
    Group group = Curve.BN254.g1();
    Element one = Curve.BN254.fr().one();
    Element ratio = Curve.BN254.fr().random(new Random(1));
    int size = 3001;
    long limitBytes = (long) size * group.pointBytes();
    PointArray points = PointArray.allocate(group, Layout.BIG_ENDIAN, size, Arena.ofAuto());
    try (Device device =
            BACKEND.open(BACKEND.devices().getFirst(), new Limits(2, 1 << 30, limitBytes));
        Vector scalars = device.allocate(group.curve(), size)) {
      device.vectors().powers(scalars, one, ratio);
      device.msm().multiples(group.generator(), scalars, points);
      Element square = ratio.square();
      Element series = square.pow(size).subtract(one).multiply(square.subtract(one).inverse());
      try (Bases bases = device.msm().load(points, Reuse.MANY)) {
        assertThat(device.msm().sum(bases, scalars)).isEqualTo(group.generator().multiply(series));
        assertThat(device.bytesInUse()).isLessThan(limitBytes);
      }
    }
  }

  @TestFactory
  @Tag("opencl")
  Stream<DynamicTest> respectsLimitsOfSmallDevice() {
    DeviceProperties small =
        new DeviceProperties("small", DeviceProperties.Kind.HOST, 3, 16, 4 << 10, 40 << 10);
    return createTests(
        createBackendWith(small),
        Limits.none(),
        10,
        MSM_CHECKS + "|bn254 (NTT|evaluation|G1 point vectors).*");
  }

  /** The largest vectors take three buffers, and their twiddles are factored. */
  @TestFactory
  @Tag("opencl")
  Stream<DynamicTest> splitsVectorsThatExceedOneAllocation() {
    DeviceProperties small =
        new DeviceProperties("small", DeviceProperties.Kind.HOST, 3, 16, 4 << 10, 64 << 10);
    return createTests(
        createBackendWith(small), Limits.none(), 12, "bn254 (NTT|vector|evaluation).*");
  }

  @TestFactory
  @Tag("gpu")
  Stream<DynamicTest> conformsOnGpu() {
    assertThat(BACKEND.devices().getFirst().gpu()).as("the first device is a GPU").isTrue();
    return createTests(BACKEND, Limits.none(), 23, ".*");
  }

  private static Stream<DynamicTest> createTests(
      Backend backend, Limits limits, int maxLog, String namePattern) {
    Stream<Check> checks =
        Conformance.checks(backend, backend.devices().getFirst(), limits, maxLog);
    List<Check> selected = checks.filter(check -> check.name().matches(namePattern)).toList();
    assertThat(selected).isNotEmpty();
    return selected.stream()
        .map(check -> dynamicTest(check.name(), check.body()::run))
        .onClose(checks::close);
  }

  private static Backend createBackendWith(DeviceProperties properties) {
    return new Backend() {
      @Override
      public int apiVersion() {
        return API_VERSION;
      }

      @Override
      public String name() {
        return properties.target();
      }

      @Override
      public List<DeviceInfo> devices() {
        return BACKEND.devices();
      }

      @Override
      public Device open(DeviceInfo device, Limits limits) {
        OpenClDevice openClDevice = DeviceDiscovery.listDevices().get(device.index());
        return new GpuDevice(device, new OpenClDriver(openClDevice, properties), limits);
      }
    };
  }
}
