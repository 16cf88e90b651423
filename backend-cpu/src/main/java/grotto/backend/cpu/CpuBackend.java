package grotto.backend.cpu;

import grotto.api.backend.Ability;
import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.Limits;
import grotto.backend.cpu.field.KernelMode;
import java.util.List;

/** The backend that runs on the host's own processors, in plain Java. */
public final class CpuBackend implements Backend {
  private final KernelMode mode;

  /** Creates the service. */
  public CpuBackend() {
    this(KernelMode.detect());
  }

  CpuBackend(KernelMode mode) {
    this.mode = mode;
  }

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public String name() {
    return "cpu";
  }

  @Override
  public boolean onHost() {
    return true;
  }

  @Override
  public List<DeviceInfo> devices() {
    int processors = Runtime.getRuntime().availableProcessors();
    String name = System.getProperty("os.arch") + ", " + processors + " threads";
    return List.of(DeviceInfo.complete(0, name, false, 0).withAbility(Ability.POINT_VECTORS));
  }

  @Override
  public Device open(DeviceInfo device, Limits limits) {
    return new CpuDevice(device, limits, mode);
  }
}
