package grotto.backend.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.jocl.CL.CL_DEVICE_TYPE_ACCELERATOR;
import static org.jocl.CL.CL_DEVICE_TYPE_CPU;
import static org.jocl.CL.CL_DEVICE_TYPE_DEFAULT;
import static org.jocl.CL.CL_DEVICE_TYPE_GPU;

import grotto.api.BackendException;
import grotto.api.backend.BackendUnavailableException;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.GpuUnusableException;
import grotto.backend.gpu.driver.DeviceProperties;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jocl.cl_device_id;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each fake platform is a name, and has one device of that name unless it is empty or failing. */
class DeviceDiscoveryTest {
  private static final Map<String, Long> TYPE_BITS =
      Map.of(
          "gpu", CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT,
          "cpu", CL_DEVICE_TYPE_CPU,
          "fpga emulator", CL_DEVICE_TYPE_ACCELERATOR);

  @Test
  void acceleratorIsNotAGpuAndIsListedLast() {
    assertThat(discover("fpga emulator", "cpu", "gpu"))
        .extracting(DeviceInfo::name, DeviceInfo::gpu)
        .containsExactly(tuple("gpu", true), tuple("cpu", false), tuple("fpga emulator", false));
  }

  @Test
  void failingPlatformDoesNotHideTheOthers() {
    assertThat(discover("cpu", "failing", "gpu"))
        .extracting(DeviceInfo::name)
        .containsExactly("gpu", "cpu");
  }

  @Test
  void failingPlatformWithoutOtherDevicesMeansUnusableGpu() {
    assertThatThrownBy(() -> discover("empty", "failing"))
        .isExactlyInstanceOf(GpuUnusableException.class)
        .hasMessageContainingAll("platform 1: CL_OUT_OF_HOST_MEMORY", "clinfo");
  }

  @Test
  void emptyPlatformMeansNoGpu() {
    assertThatThrownBy(() -> discover("empty"))
        .isExactlyInstanceOf(BackendUnavailableException.class);
  }

  @Test
  void loaderIsRequiredUnderEitherName() {
    DeviceDiscovery.requireLoader("libOpenCL.so.1"::equals);
    DeviceDiscovery.requireLoader("libOpenCL.so"::equals);
    assertThatThrownBy(() -> DeviceDiscovery.requireLoader(_ -> false))
        .isExactlyInstanceOf(BackendUnavailableException.class)
        .hasMessageContaining("ocl-icd-libopencl1");
  }

  /** Empty files on the library path hide the system's ICD loader from a child process. */
  @Test
  void missingLoaderPrintsNothing(@TempDir Path directory) throws Exception {
    Files.createFile(directory.resolve("libOpenCL.so.1"));
    Files.createFile(directory.resolve("libOpenCL.so"));
    String classPath =
        System.getProperty("java.class.path")
            + ":"
            + System.getProperty("jdk.module.path", "")
            + ":target/test-classes";
    ProcessBuilder builder =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-cp",
            classPath,
            ListDevicesMain.class.getName());
    builder.environment().put("LD_LIBRARY_PATH", directory.toString());
    Process process = builder.start();
    assertThat(process.getInputStream()).isEmpty();
    assertThat(process.getErrorStream()).asString(UTF_8).contains("no OpenCL library");
  }

  /** Lists the devices, in a child process. */
  static final class ListDevicesMain {
    public static void main(String[] arguments) {
      new OpenClBackend().devices();
    }
  }

  private static List<DeviceInfo> discover(String... platforms) {
    return DeviceDiscovery.collectDevices(List.of(platforms), DeviceDiscoveryTest::listDevices)
        .stream()
        .map(device -> device.toDeviceInfo(0))
        .toList();
  }

  private static List<OpenClDevice> listDevices(String platform) {
    DeviceProperties properties =
        new DeviceProperties(platform, DeviceProperties.Kind.PORTABLE, 1, 64, 1 << 15, 1 << 20);
    return switch (platform) {
      case "failing" -> throw new BackendException("CL_OUT_OF_HOST_MEMORY");
      case "empty" -> List.of();
      default -> {
        OpenClDevice.Type type = OpenClDevice.Type.of(TYPE_BITS.get(platform));
        yield List.of(new OpenClDevice(new cl_device_id(), type, platform, 1 << 20, properties));
      }
    };
  }
}
