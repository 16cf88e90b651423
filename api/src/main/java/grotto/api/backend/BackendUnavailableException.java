package grotto.api.backend;

import grotto.api.BackendException;

/** A backend has no device on this machine. */
public final class BackendUnavailableException extends BackendException {
  /**
   * Makes the message "reason; remedy".
   *
   * @param reason what is missing, such as "no NVIDIA driver"
   * @param remedy what the user can do about it
   */
  public BackendUnavailableException(String reason, String remedy) {
    super(reason + "; " + remedy);
  }
}
