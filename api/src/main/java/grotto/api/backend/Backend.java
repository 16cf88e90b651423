package grotto.api.backend;

import java.util.List;

/**
 * The service that a backend module provides. Its constructor, and every method but {@link
 * #devices} and {@link #open}, must be quick and load no driver.
 */
public interface Backend {
  /** The version of these interfaces. It changes when a compiled backend would stop working. */
  int API_VERSION = 1;

  /** Returns {@link #API_VERSION}, which the compiler copies into the backend's own class. */
  int apiVersion();

  /** Returns the name that selects this backend: lower-case letters, digits and dashes. */
  String name();

  /** Returns whether the backend works in host memory, needs no driver and so starts at no cost. */
  default boolean onHost() {
    return false;
  }

  /** Ranks backends that reach equally good devices; automatic selection takes the highest. */
  default int preference() {
    return 0;
  }

  /**
   * Lists at least one device.
   *
   * @throws BackendUnavailableException with the one reason that there is none
   */
  List<DeviceInfo> devices();

  /** Starts one of the listed devices. */
  Device open(DeviceInfo device, Limits limits);
}
