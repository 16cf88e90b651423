package grotto.backend.opencl;

import static org.jocl.CL.CL_SUCCESS;
import static org.jocl.CL.stringFor_errorCode;

import grotto.api.BackendException;
import java.util.function.Function;

/** Checks OpenCL status codes. */
final class Status {
  private Status() {}

  static void check(int status, String operation) {
    if (status != CL_SUCCESS) {
      throw new BackendException(
          "OpenCL failed while " + operation + ": " + stringFor_errorCode(status));
    }
  }

  /** Runs a call that returns an object and writes its status to an array. */
  static <T> T createChecked(String operation, Function<int[], T> call) {
    int[] status = new int[1];
    T created = call.apply(status);
    check(status[0], operation);
    return created;
  }
}
