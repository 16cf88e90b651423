package grotto.backend.cuda;

import static grotto.backend.cuda.Cuda.check;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDeviceTotalMem;

import grotto.api.backend.Ability;
import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.Limits;
import grotto.backend.gpu.GpuDevice;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice;

/** NVIDIA's GPUs, through the CUDA driver. */
public final class CudaBackend implements Backend {
  private static final int MAX_NAME_BYTES = 256;

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public String name() {
    return "cuda";
  }

  @Override
  public int preference() {
    return 2;
  }

  @Override
  public List<DeviceInfo> devices() {
    int driverVersion = Cuda.initialize();
    int[] count = new int[1];
    check(cuDeviceGetCount(count), "counting devices");
    NvrtcSelector.ofProcess()
        .requireAnySupported(
            driverVersion,
            IntStream.range(0, count[0])
                .mapToObj(Cuda::getDevice)
                .map(Cuda::readArchitecture)
                .toList());
    return IntStream.range(0, count[0]).mapToObj(CudaBackend::describe).toList();
  }

  @Override
  public Device open(DeviceInfo device, Limits limits) {
    int driverVersion = Cuda.initialize();
    CUdevice handle = Cuda.getDevice(device.index());
    Nvrtc compiler = NvrtcSelector.ofProcess().select(driverVersion, Cuda.readArchitecture(handle));
    return new GpuDevice(device, new CudaDriver(handle, compiler), limits);
  }

  private static DeviceInfo describe(int index) {
    CUdevice device = Cuda.getDevice(index);
    byte[] name = new byte[MAX_NAME_BYTES];
    long[] memory = new long[1];
    check(cuDeviceGetName(name, name.length, device), "reading a device's name");
    check(cuDeviceTotalMem(memory, device), "reading a device's memory size");
    return DeviceInfo.complete(index, new String(name, US_ASCII).trim(), true, memory[0])
        .withAbility(Ability.POINT_VECTORS);
  }
}
