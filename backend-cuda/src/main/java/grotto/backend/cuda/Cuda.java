package grotto.backend.cuda;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.CUresult.CUDA_ERROR_NO_DEVICE;
import static jcuda.driver.CUresult.CUDA_ERROR_STUB_LIBRARY;
import static jcuda.driver.CUresult.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
import static jcuda.driver.CUresult.CUDA_ERROR_SYSTEM_NOT_READY;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static jcuda.driver.JCudaDriver.cuDriverGetVersion;

import grotto.api.BackendException;
import grotto.api.backend.BackendUnavailableException;
import grotto.api.backend.DeviceLostException;
import grotto.api.backend.GpuUnusableException;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;

/** Initializes the driver API and checks its status codes. */
final class Cuda {
  /**
   * The errors after which a context is unusable, by their values in {@code cuda.h}: JCuda lacks
   * the constants that CUDA 13 added.
   */
  private static final Set<Integer> STICKY_ERRORS =
      Set.of(
          214, // ECC_UNCORRECTABLE
          220, // NVLINK_UNCORRECTABLE
          226, // CONTAINED
          700, // ILLEGAL_ADDRESS
          702, // LAUNCH_TIMEOUT
          709, // CONTEXT_IS_DESTROYED
          710, // ASSERT
          714, // HARDWARE_STACK_ERROR
          715, // ILLEGAL_INSTRUCTION
          716, // MISALIGNED_ADDRESS
          717, // INVALID_ADDRESS_SPACE
          718, // INVALID_PC
          719, // LAUNCH_FAILED
          721, // TENSOR_MEMORY_LEAK
          810, // MPS_CLIENT_TERMINATED
          911); // EXTERNAL_DEVICE

  private Cuda() {}

  /** Initializes the installed driver and returns the newest major CUDA version that it runs. */
  static int initialize() {
    return initialize(NativeLibrary.load("libcuda.so.1"), Cuda::readMajorVersion);
  }

  /**
   * Calls {@code cuInit} without JCuda, so that the absence of a GPU is detected even where JCuda
   * does not load.
   *
   * @param jcudaCall the first call through JCuda, whose result is returned
   * @throws BackendUnavailableException if there is no driver or no GPU
   * @throws GpuUnusableException if the driver or JCuda fails
   */
  static int initialize(Optional<NativeLibrary> driver, IntSupplier jcudaCall) {
    if (driver.isEmpty()) {
      throw new BackendUnavailableException(
          "no NVIDIA driver (libcuda.so.1)", "install the driver for your GPU");
    }
    int status = driver.get().call("cuInit", 0);
    switch (status) {
      case CUDA_SUCCESS -> {}
      case CUDA_ERROR_NO_DEVICE ->
          throw new BackendUnavailableException(
              "the NVIDIA driver has no GPU", "check nvidia-smi and CUDA_VISIBLE_DEVICES");
      case CUDA_ERROR_STUB_LIBRARY ->
          throw new BackendUnavailableException(
              "libcuda.so.1 is the CUDA toolkit's stub",
              "install the driver, and remove the stubs directory from LD_LIBRARY_PATH");
      default ->
          throw new GpuUnusableException(
              "the NVIDIA driver does not initialize (" + CUresult.stringFor(status) + ")",
              switch (status) {
                case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ->
                    "its library and kernel module differ in version: reboot, or reinstall it";
                case CUDA_ERROR_SYSTEM_NOT_READY -> "start the nvidia-fabricmanager service";
                default -> "check nvidia-smi, and reboot if the driver was upgraded";
              });
    }
    try {
      return jcudaCall.getAsInt();
    } catch (LinkageError e) {
      throw new GpuUnusableException(
          "JCuda's native library does not load",
          "it needs Linux on x86-64, a driver for CUDA 12.6 or later, and to be on"
              + " java.library.path; or use the opencl backend");
    }
  }

  static CUdevice getDevice(int index) {
    CUdevice device = new CUdevice();
    check(cuDeviceGet(device, index), "finding device " + index);
    return device;
  }

  /** Returns the compute capability as NVRTC numbers it, such as 90 for {@code sm_90}. */
  static int readArchitecture(CUdevice device) {
    return 10 * readAttribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        + readAttribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  static int readAttribute(CUdevice device, int attribute) {
    int[] value = new int[1];
    check(cuDeviceGetAttribute(value, attribute, device), "reading a device attribute");
    return value[0];
  }

  /** Throws {@link DeviceLostException} for a sticky error, and its superclass for any other. */
  static void check(int status, String operation) {
    if (status != CUDA_SUCCESS) {
      String message = "CUDA failed while " + operation + ": " + CUresult.stringFor(status);
      throw STICKY_ERRORS.contains(status)
          ? new DeviceLostException(message)
          : new BackendException(message);
    }
  }

  private static int readMajorVersion() {
    int[] version = new int[1];
    check(cuDriverGetVersion(version), "reading the driver version");
    return version[0] / 1000;
  }
}
