package grotto.backend.opencl;

import static grotto.backend.opencl.Status.check;
import static grotto.backend.opencl.Status.createChecked;
import static org.jocl.CL.clEnqueueFillBuffer;
import static org.jocl.CL.clEnqueueNDRangeKernel;
import static org.jocl.CL.clEnqueueReadBuffer;
import static org.jocl.CL.clEnqueueWriteBuffer;
import static org.jocl.CL.clFinish;
import static org.jocl.CL.clReleaseCommandQueue;
import static org.jocl.CL.clSetKernelArg;

import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.driver.Program;
import grotto.backend.gpu.driver.Queue;
import grotto.backend.gpu.driver.StagingBuffer;
import grotto.backend.opencl.OpenClDriver.OpenClBuffer;
import grotto.backend.opencl.OpenClDriver.OpenClStaging;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** An in-order command queue. */
record OpenClQueue(cl_command_queue handle) implements Queue {
  private static final int PATTERN_BYTES = 16;

  @SuppressWarnings("deprecation") // Its successor needs OpenCL 2.0.
  OpenClQueue(cl_context context, cl_device_id device) {
    this(
        createChecked(
            "creating a queue", status -> CL.clCreateCommandQueue(context, device, 0, status)));
  }

  @Override
  public void write(Buffer to, long offset, StagingBuffer from, int bytes) {
    check(
        clEnqueueWriteBuffer(
            handle, memory(to), true, offset, bytes, hostPointer(from), 0, null, null),
        "uploading");
  }

  @Override
  public void read(Buffer from, long offset, StagingBuffer to, int bytes) {
    check(
        clEnqueueReadBuffer(
            handle, memory(from), true, offset, bytes, hostPointer(to), 0, null, null),
        "downloading");
  }

  @Override
  public void clear(Buffer buffer, long bytes) {
    Pointer zeros = Pointer.to(new byte[PATTERN_BYTES]);
    check(
        clEnqueueFillBuffer(handle, memory(buffer), zeros, PATTERN_BYTES, 0, bytes, 0, null, null),
        "clearing memory");
  }

  @Override
  public void launch(
      Program program, String name, int groups, int groupSize, @Nullable Object[] arguments) {
    cl_kernel kernel = ((OpenClProgram) program).findKernel(name);
    long[] threads = {(long) groups * groupSize};
    long[] group = {groupSize};
    // A kernel object holds its arguments until it is enqueued.
    synchronized (kernel) {
      for (int i = 0; i < arguments.length; i++) {
        check(setArgument(kernel, i, arguments[i]), "setting a kernel argument");
      }
      check(
          clEnqueueNDRangeKernel(handle, kernel, 1, null, threads, group, 0, null, null),
          "launching a kernel");
    }
  }

  @Override
  public void finish() {
    check(clFinish(handle), "running kernels");
  }

  @Override
  public void close() {
    check(clReleaseCommandQueue(handle), "releasing a queue");
  }

  private static int setArgument(cl_kernel kernel, int index, @Nullable Object argument) {
    return switch (argument) {
      case null -> clSetKernelArg(kernel, index, Sizeof.cl_mem, null);
      case Integer word ->
          clSetKernelArg(kernel, index, Sizeof.cl_uint, Pointer.to(new int[] {word}));
      case byte[] structure ->
          clSetKernelArg(kernel, index, structure.length, Pointer.to(structure));
      default ->
          clSetKernelArg(kernel, index, Sizeof.cl_mem, Pointer.to(memory((Buffer) argument)));
    };
  }

  private static cl_mem memory(Buffer buffer) {
    return ((OpenClBuffer) buffer).memory();
  }

  private static Pointer hostPointer(StagingBuffer staging) {
    return Pointer.to(((OpenClStaging) staging).mapped());
  }
}
