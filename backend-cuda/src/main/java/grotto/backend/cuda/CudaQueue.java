package grotto.backend.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;

import grotto.backend.cuda.CudaDriver.CudaBuffer;
import grotto.backend.cuda.CudaDriver.CudaProgram;
import grotto.backend.cuda.CudaDriver.CudaStaging;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.driver.Program;
import grotto.backend.gpu.driver.Queue;
import grotto.backend.gpu.driver.StagingBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.ByteBuffer;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/** A CUDA stream. */
final class CudaQueue implements Queue {
  private static final int PARAMETER_BYTES = 1024;

  private final CudaDriver driver;
  private final CUstream stream = new CUstream();

  /**
   * The addresses of a launch's arguments, then their values; JCuda's own packing is far slower.
   */
  private final ByteBuffer parameters = ByteBuffer.allocateDirect(PARAMETER_BYTES);

  private final Pointer parameterList = Pointer.to(parameters);

  CudaQueue(CudaDriver driver) {
    this.driver = driver;
    driver.call("creating a stream", () -> cuStreamCreate(stream, CU_STREAM_NON_BLOCKING));
  }

  @Override
  public void write(Buffer to, long offset, StagingBuffer from, int bytes) {
    Pointer source = ((CudaStaging) from).pointer();
    driver.call("uploading", () -> cuMemcpyHtoDAsync(pointerAt(to, offset), source, bytes, stream));
    finish();
  }

  @Override
  public void read(Buffer from, long offset, StagingBuffer to, int bytes) {
    Pointer target = ((CudaStaging) to).pointer();
    driver.call(
        "downloading", () -> cuMemcpyDtoHAsync(target, pointerAt(from, offset), bytes, stream));
    finish();
  }

  @Override
  public void clear(Buffer buffer, long bytes) {
    long words = bytes / Integer.BYTES;
    driver.call("clearing memory", () -> cuMemsetD32Async(pointerAt(buffer, 0), 0, words, stream));
  }

  @Override
  public void launch(
      Program program, String kernel, int groups, int groupSize, @Nullable Object[] arguments) {
    SegmentAllocator memory = SegmentAllocator.slicingAllocator(MemorySegment.ofBuffer(parameters));
    MemorySegment addresses = memory.allocate(ADDRESS, arguments.length);
    for (int i = 0; i < arguments.length; i++) {
      MemorySegment value =
          switch (arguments[i]) {
            case null -> memory.allocateFrom(JAVA_LONG, 0);
            case Integer word -> memory.allocateFrom(JAVA_INT, word.intValue());
            case byte[] structure -> memory.allocateFrom(JAVA_BYTE, structure);
            case Object buffer ->
                memory.allocateFrom(JAVA_LONG, ((CudaBuffer) buffer).pointer().address());
          };
      addresses.setAtIndex(ADDRESS, i, value);
    }
    CUfunction function = ((CudaProgram) program).findFunction(kernel);
    driver.call(
        "launching a kernel",
        () ->
            cuLaunchKernel(
                function, groups, 1, 1, groupSize, 1, 1, 0, stream, parameterList, null));
  }

  @Override
  public void finish() {
    driver.call("running kernels", () -> cuStreamSynchronize(stream));
  }

  @Override
  public void close() {
    driver.call("destroying a stream", () -> cuStreamDestroy(stream));
  }

  private static CUdeviceptr pointerAt(Buffer buffer, long offset) {
    return ((CudaBuffer) buffer).pointer().withByteOffset(offset);
  }
}
