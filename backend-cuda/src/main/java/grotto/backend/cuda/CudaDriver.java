package grotto.backend.cuda;

import static grotto.backend.cuda.Cuda.check;
import static grotto.backend.cuda.Cuda.readAttribute;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuMemHostAlloc;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;

import grotto.api.backend.InsufficientMemoryException;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.driver.DeviceProperties;
import grotto.backend.gpu.driver.Driver;
import grotto.backend.gpu.driver.Program;
import grotto.backend.gpu.driver.Queue;
import grotto.backend.gpu.driver.StagingBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;

/** A device's primary context. */
final class CudaDriver implements Driver {
  /** Exposes the device address, which JCuda declares protected. */
  static final class DevicePointer extends CUdeviceptr {
    long address() {
      return getNativePointer();
    }
  }

  record CudaBuffer(CudaDriver driver, DevicePointer pointer, long bytes) implements Buffer {
    @Override
    public void close() {
      driver.call("freeing device memory", () -> cuMemFree(pointer));
    }
  }

  record CudaStaging(CudaDriver driver, Pointer pointer, MemorySegment memory)
      implements StagingBuffer {
    @Override
    public void close() {
      driver.call("freeing pinned memory", () -> cuMemFreeHost(pointer));
    }
  }

  final class CudaProgram implements Program {
    private final CUmodule module = new CUmodule();
    private final Map<String, CUfunction> functions = new ConcurrentHashMap<>();
    private final byte[] cubin;

    CudaProgram(byte[] cubin) {
      this.cubin = cubin;
      call("loading kernels", () -> cuModuleLoadData(module, cubin));
    }

    CUfunction findFunction(String kernel) {
      return functions.computeIfAbsent(
          kernel,
          _ -> {
            CUfunction function = new CUfunction();
            call("finding a kernel", () -> cuModuleGetFunction(function, module, kernel));
            return function;
          });
    }

    @Override
    public Optional<byte[]> binary() {
      return Optional.of(cubin);
    }

    @Override
    public void close() {
      call("unloading kernels", () -> cuModuleUnload(module));
    }
  }

  private final CUdevice device;
  private final Nvrtc compiler;
  private final DeviceProperties properties;
  private final CUcontext context = new CUcontext();

  CudaDriver(CUdevice device, Nvrtc compiler) {
    this.device = device;
    this.compiler = compiler;
    properties =
        new DeviceProperties(
            "sm_" + Cuda.readArchitecture(device),
            DeviceProperties.Kind.PTX,
            readAttribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            readAttribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            readAttribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
            Long.MAX_VALUE);
    check(cuDevicePrimaryCtxRetain(context, device), "opening the device");
  }

  @Override
  public DeviceProperties properties() {
    return properties;
  }

  @Override
  public long freeBytes() {
    long[] free = new long[1];
    call("querying free memory", () -> cuMemGetInfo(free, new long[1]));
    return free[0];
  }

  @Override
  public Buffer allocate(long bytes) {
    DevicePointer pointer = new DevicePointer();
    int status = callInContext(() -> cuMemAlloc(pointer, bytes));
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
      throw new InsufficientMemoryException("device memory", bytes, freeBytes());
    }
    check(status, "allocating device memory");
    return new CudaBuffer(this, pointer, bytes);
  }

  @Override
  public StagingBuffer allocateStaging(int bytes) {
    Pointer pointer = new Pointer();
    call("allocating pinned memory", () -> cuMemHostAlloc(pointer, bytes, 0));
    return new CudaStaging(this, pointer, MemorySegment.ofBuffer(pointer.getByteBuffer(0, bytes)));
  }

  @Override
  public Queue createQueue() {
    return new CudaQueue(this);
  }

  @Override
  public Program compile(String source, int registers) {
    return new CudaProgram(compiler.compile(source, properties.target(), registers));
  }

  @Override
  public Program load(byte[] binary, int registers) {
    return new CudaProgram(binary);
  }

  @Override
  public void close() {
    check(cuDevicePrimaryCtxRelease(device), "closing the device");
  }

  /** Runs a driver call in this context and checks its status. */
  void call(String operation, IntSupplier call) {
    check(callInContext(call), operation);
  }

  /** The current context is per thread, and any thread may use any device. */
  private int callInContext(IntSupplier call) {
    check(cuCtxSetCurrent(context), "selecting the device");
    return call.getAsInt();
  }
}
