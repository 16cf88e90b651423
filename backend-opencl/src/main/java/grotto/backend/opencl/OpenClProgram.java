package grotto.backend.opencl;

import static grotto.backend.opencl.Status.check;
import static grotto.backend.opencl.Status.createChecked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jocl.CL.CL_BUILD_PROGRAM_FAILURE;
import static org.jocl.CL.CL_PROGRAM_BINARIES;
import static org.jocl.CL.CL_PROGRAM_BINARY_SIZES;
import static org.jocl.CL.CL_PROGRAM_BUILD_LOG;
import static org.jocl.CL.clBuildProgram;
import static org.jocl.CL.clCreateKernel;
import static org.jocl.CL.clCreateProgramWithBinary;
import static org.jocl.CL.clCreateProgramWithSource;
import static org.jocl.CL.clGetProgramBuildInfo;
import static org.jocl.CL.clGetProgramInfo;
import static org.jocl.CL.clReleaseKernel;
import static org.jocl.CL.clReleaseProgram;

import grotto.api.BackendException;
import grotto.backend.gpu.driver.Program;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** A program built for one device. */
final class OpenClProgram implements Program {
  private final cl_program program;
  private final boolean exportsBinary;
  private final Map<String, cl_kernel> kernels = new ConcurrentHashMap<>();

  private OpenClProgram(
      cl_program program, cl_device_id device, String options, boolean exportsBinary) {
    this.program = program;
    this.exportsBinary = exportsBinary;
    try {
      int status = clBuildProgram(program, 1, new cl_device_id[] {device}, options, null, null);
      if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw new BackendException(
            "OpenCL cannot compile the kernels: " + readBuildLog(program, device));
      }
      check(status, "compiling kernels");
    } catch (BackendException e) {
      close();
      throw e;
    }
  }

  static OpenClProgram fromSource(
      cl_context context,
      cl_device_id device,
      String source,
      String options,
      boolean exportsBinary) {
    String[] sources = {source};
    cl_program program =
        createChecked(
            "reading kernels",
            status -> clCreateProgramWithSource(context, 1, sources, null, status));
    return new OpenClProgram(program, device, options, exportsBinary);
  }

  static OpenClProgram fromBinary(
      cl_context context, cl_device_id device, byte[] binary, String options) {
    cl_device_id[] devices = {device};
    long[] sizes = {binary.length};
    byte[][] binaries = {binary};
    cl_program program =
        createChecked(
            "loading kernels",
            status ->
                clCreateProgramWithBinary(
                    context, 1, devices, sizes, binaries, new int[1], status));
    return new OpenClProgram(program, device, options, false);
  }

  cl_kernel findKernel(String name) {
    return kernels.computeIfAbsent(
        name,
        _ -> createChecked("finding a kernel", status -> clCreateKernel(program, name, status)));
  }

  @Override
  public Optional<byte[]> binary() {
    if (!exportsBinary) {
      return Optional.empty();
    }
    long[] size = new long[1];
    check(
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, Sizeof.size_t, Pointer.to(size), null),
        "querying the binary size");
    byte[] binary = new byte[(int) size[0]];
    Pointer binaries = Pointer.to(Pointer.to(binary));
    check(
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, Sizeof.POINTER, binaries, null),
        "reading compiled kernels");
    return Optional.of(binary);
  }

  @Override
  public void close() {
    kernels.values().forEach(kernel -> check(clReleaseKernel(kernel), "releasing a kernel"));
    check(clReleaseProgram(program), "releasing a program");
  }

  private static String readBuildLog(cl_program program, cl_device_id device) {
    long[] size = new long[1];
    check(
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, null, size),
        "querying the build log size");
    byte[] log = new byte[(int) size[0]];
    check(
        clGetProgramBuildInfo(
            program, device, CL_PROGRAM_BUILD_LOG, log.length, Pointer.to(log), null),
        "reading the build log");
    return new String(log, UTF_8).trim();
  }
}
