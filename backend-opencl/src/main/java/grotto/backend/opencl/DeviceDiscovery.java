package grotto.backend.opencl;

import static grotto.backend.opencl.Status.check;
import static org.jocl.CL.CL_DEVICE_NOT_FOUND;
import static org.jocl.CL.CL_DEVICE_TYPE_ALL;
import static org.jocl.CL.CL_SUCCESS;
import static org.jocl.CL.clGetDeviceIDs;
import static org.jocl.CL.clGetPlatformIDs;

import grotto.api.BackendException;
import grotto.api.backend.BackendUnavailableException;
import grotto.api.backend.GpuUnusableException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Enumerates the devices of all OpenCL platforms. */
final class DeviceDiscovery {
  private static final Logger LOG = LoggerFactory.getLogger(DeviceDiscovery.class);
  private static final String INSTALL_DRIVER =
      "install your GPU's OpenCL driver, or PoCL to run on the CPU";

  private DeviceDiscovery() {}

  /** Lists the devices of the installed platforms; see {@link #collectDevices}. */
  static synchronized List<OpenClDevice> listDevices() {
    requireLoader(DeviceDiscovery::loadLibrary);
    return collectDevices(listPlatforms(), DeviceDiscovery::listDevicesOf);
  }

  /** Must precede any use of JOCL, which prints to standard output if it finds no ICD loader. */
  static void requireLoader(Predicate<String> libraryLoader) {
    if (!libraryLoader.test("libOpenCL.so.1") && !libraryLoader.test("libOpenCL.so")) {
      throw new BackendUnavailableException(
          "no OpenCL library (libOpenCL.so.1)",
          "install an OpenCL loader, such as Debian's ocl-icd-libopencl1, and your GPU's driver");
    }
  }

  /**
   * Lists the devices of all {@code platforms} that do not fail, GPUs first.
   *
   * @throws GpuUnusableException if there is no device and a platform failed
   * @throws BackendUnavailableException if there is no device and no platform failed
   */
  static <P> List<OpenClDevice> collectDevices(
      List<P> platforms, Function<P, List<OpenClDevice>> deviceLister) {
    List<OpenClDevice> devices = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (int index = 0; index < platforms.size(); index++) {
      try {
        devices.addAll(deviceLister.apply(platforms.get(index)));
      } catch (BackendException e) {
        failures.add("platform " + index + ": " + e.getMessage());
      }
    }
    if (devices.isEmpty()) {
      throw failures.isEmpty()
          ? new BackendUnavailableException("no OpenCL platform has a device", INSTALL_DRIVER)
          : new GpuUnusableException(
              String.join(", ", failures),
              "check clinfo, then reinstall that driver or remove it from /etc/OpenCL/vendors");
    }
    failures.forEach(failure -> LOG.warn("skipped OpenCL {}", failure));
    devices.sort(Comparator.comparing(OpenClDevice::type));
    return List.copyOf(devices);
  }

  private static boolean loadLibrary(String name) {
    try {
      SymbolLookup.libraryLookup(name, Arena.global());
      return true;
    } catch (IllegalArgumentException notLoadable) {
      return false;
    }
  }

  private static List<cl_platform_id> listPlatforms() {
    int[] count = new int[1];
    int status;
    try {
      status = clGetPlatformIDs(0, null, count);
    } catch (LinkageError e) {
      throw new BackendUnavailableException(
          "JOCL's native library does not load", "put its directory on java.library.path");
    }
    if (status != CL_SUCCESS || count[0] == 0) {
      throw new BackendUnavailableException("no OpenCL platform", INSTALL_DRIVER);
    }
    cl_platform_id[] platforms = new cl_platform_id[count[0]];
    check(clGetPlatformIDs(platforms.length, platforms, null), "listing platforms");
    return List.of(platforms);
  }

  private static List<OpenClDevice> listDevicesOf(cl_platform_id platform) {
    int[] count = new int[1];
    int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, null, count);
    if (status == CL_DEVICE_NOT_FOUND || (status == CL_SUCCESS && count[0] == 0)) {
      return List.of();
    }
    check(status, "counting devices");
    cl_device_id[] ids = new cl_device_id[count[0]];
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, ids.length, ids, null), "listing devices");
    return Arrays.stream(ids).map(OpenClDevice::query).toList();
  }
}
