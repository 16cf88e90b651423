package grotto.tests.daemon;

import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.GpuUnusableException;
import grotto.api.backend.Limits;
import java.util.List;

/** A plugin whose GPU is present but cannot be used. */
public final class UnusableGpuBackend implements Backend {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public String name() {
    return "unusable";
  }

  @Override
  public List<DeviceInfo> devices() {
    throw new GpuUnusableException("driver mismatch", "reboot");
  }

  @Override
  public Device open(DeviceInfo info, Limits limits) {
    throw new AssertionError("no device was listed");
  }
}
