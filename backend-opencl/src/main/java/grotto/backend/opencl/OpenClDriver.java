package grotto.backend.opencl;

import static grotto.backend.opencl.Status.check;
import static grotto.backend.opencl.Status.createChecked;
import static org.jocl.CL.CL_MAP_READ;
import static org.jocl.CL.CL_MAP_WRITE;
import static org.jocl.CL.CL_MEM_ALLOC_HOST_PTR;
import static org.jocl.CL.CL_MEM_OBJECT_ALLOCATION_FAILURE;
import static org.jocl.CL.CL_MEM_READ_WRITE;
import static org.jocl.CL.CL_OUT_OF_RESOURCES;
import static org.jocl.CL.CL_SUCCESS;
import static org.jocl.CL.clCreateBuffer;
import static org.jocl.CL.clCreateContext;
import static org.jocl.CL.clEnqueueMapBuffer;
import static org.jocl.CL.clEnqueueUnmapMemObject;
import static org.jocl.CL.clEnqueueWriteBuffer;
import static org.jocl.CL.clReleaseContext;
import static org.jocl.CL.clReleaseMemObject;

import grotto.api.backend.InsufficientMemoryException;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.driver.DeviceProperties;
import grotto.backend.gpu.driver.Driver;
import grotto.backend.gpu.driver.Program;
import grotto.backend.gpu.driver.Queue;
import grotto.backend.gpu.driver.StagingBuffer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jocl.Pointer;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;

/** A context on one device. */
final class OpenClDriver implements Driver {
  record OpenClBuffer(OpenClDriver driver, cl_mem memory, long bytes) implements Buffer {
    @Override
    public void close() {
      driver.freeBytes.addAndGet(bytes);
      check(clReleaseMemObject(memory), "freeing device memory");
    }
  }

  /** A mapped host buffer, which is how OpenCL allocates pinned memory. */
  record OpenClStaging(OpenClQueue queue, cl_mem buffer, ByteBuffer mapped)
      implements StagingBuffer {
    @Override
    public MemorySegment memory() {
      return MemorySegment.ofBuffer(mapped);
    }

    @Override
    public void close() {
      check(
          clEnqueueUnmapMemObject(queue.handle(), buffer, mapped, 0, null, null),
          "unmapping pinned memory");
      queue.finish();
      check(clReleaseMemObject(buffer), "freeing pinned memory");
    }
  }

  private final cl_device_id device;
  private final DeviceProperties properties;
  private final cl_context context;
  private final OpenClQueue internalQueue;

  /** OpenCL does not report other processes' allocations, so this counts only this driver's. */
  private final AtomicLong freeBytes;

  OpenClDriver(OpenClDevice openClDevice) {
    this(openClDevice, openClDevice.properties());
  }

  /** Opens a device with the given {@code properties}, which must not exceed its real ones. */
  OpenClDriver(OpenClDevice openClDevice, DeviceProperties properties) {
    this.device = openClDevice.id();
    this.properties = properties;
    freeBytes = new AtomicLong(openClDevice.memoryBytes());
    cl_device_id[] devices = {device};
    context =
        createChecked(
            "opening the device", status -> clCreateContext(null, 1, devices, null, null, status));
    internalQueue = new OpenClQueue(context, device);
  }

  @Override
  public DeviceProperties properties() {
    return properties;
  }

  @Override
  public long freeBytes() {
    return freeBytes.get();
  }

  /** Drivers allocate lazily, so the buffer is written here, where a failure can be handled. */
  @Override
  public Buffer allocate(long bytes) {
    int[] status = new int[1];
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, null, status);
    if (status[0] == CL_SUCCESS) {
      Pointer zero = Pointer.to(new byte[1]);
      status[0] =
          clEnqueueWriteBuffer(internalQueue.handle(), memory, true, 0, 1, zero, 0, null, null);
      if (status[0] != CL_SUCCESS) {
        check(clReleaseMemObject(memory), "freeing device memory");
      }
    }
    if (status[0] == CL_MEM_OBJECT_ALLOCATION_FAILURE || status[0] == CL_OUT_OF_RESOURCES) {
      throw new InsufficientMemoryException(
          "device memory", bytes, Math.min(bytes - 1, freeBytes()));
    }
    check(status[0], "allocating device memory");
    freeBytes.addAndGet(-bytes);
    return new OpenClBuffer(this, memory, bytes);
  }

  @Override
  public StagingBuffer allocateStaging(int bytes) {
    long flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
    cl_mem buffer =
        createChecked(
            "allocating pinned memory",
            status -> clCreateBuffer(context, flags, bytes, null, status));
    long access = CL_MAP_READ | CL_MAP_WRITE;
    ByteBuffer mapped =
        createChecked(
            "mapping pinned memory",
            status ->
                clEnqueueMapBuffer(
                    internalQueue.handle(), buffer, true, access, 0, bytes, 0, null, null, status));
    return new OpenClStaging(internalQueue, buffer, mapped);
  }

  @Override
  public Queue createQueue() {
    return new OpenClQueue(context, device);
  }

  @Override
  public Program compile(String source, int registers) {
    return OpenClProgram.fromSource(
        context, device, source, buildOptions(registers), exportsBinaries());
  }

  @Override
  public Program load(byte[] binary, int registers) {
    return OpenClProgram.fromBinary(context, device, binary, buildOptions(registers));
  }

  @Override
  public void close() {
    internalQueue.close();
    check(clReleaseContext(context), "closing the device");
  }

  /** To export a binary, PoCL compiles every kernel, even unused ones. It has its own cache. */
  private boolean exportsBinaries() {
    return properties.kind() != DeviceProperties.Kind.HOST;
  }

  /** Warnings are off because some drivers print them. */
  private String buildOptions(int registers) {
    return "-w"
        + (properties.kind() == DeviceProperties.Kind.PTX
            ? " -cl-nv-maxrregcount=" + registers
            : "");
  }
}
