package grotto.backend.opencl;

import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.Limits;
import grotto.backend.gpu.GpuDevice;
import java.util.List;
import java.util.stream.IntStream;

/** Any device with a driver for OpenCL 1.2 or later. */
public final class OpenClBackend implements Backend {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public String name() {
    return "opencl";
  }

  @Override
  public int preference() {
    return 1;
  }

  @Override
  public List<DeviceInfo> devices() {
    List<OpenClDevice> devices = DeviceDiscovery.listDevices();
    return IntStream.range(0, devices.size())
        .mapToObj(i -> devices.get(i).toDeviceInfo(i))
        .toList();
  }

  @Override
  public Device open(DeviceInfo device, Limits limits) {
    return new GpuDevice(
        device, new OpenClDriver(DeviceDiscovery.listDevices().get(device.index())), limits);
  }
}
