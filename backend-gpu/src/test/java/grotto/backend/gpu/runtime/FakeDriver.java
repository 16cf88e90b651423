package grotto.backend.gpu.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.BackendException;
import grotto.api.backend.InsufficientMemoryException;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.driver.DeviceProperties;
import grotto.backend.gpu.driver.Driver;
import grotto.backend.gpu.driver.Program;
import grotto.backend.gpu.driver.Queue;
import grotto.backend.gpu.driver.StagingBuffer;
import java.util.Optional;

/** A driver that runs no kernels and counts allocations and compilations. */
final class FakeDriver implements Driver {
  long freeBytes;
  int allocationCount;
  int compilationCount;
  boolean rejectsBinaries;

  FakeDriver(long freeBytes) {
    this.freeBytes = freeBytes;
  }

  @Override
  public DeviceProperties properties() {
    return new DeviceProperties("fake", DeviceProperties.Kind.HOST, 1, 64, 1 << 15, Long.MAX_VALUE);
  }

  @Override
  public long freeBytes() {
    return freeBytes;
  }

  @Override
  public Buffer allocate(long bytes) {
    if (bytes > freeBytes) {
      throw new InsufficientMemoryException("device memory", bytes, freeBytes);
    }
    freeBytes -= bytes;
    allocationCount++;
    return new Buffer() {
      @Override
      public long bytes() {
        return bytes;
      }

      @Override
      public void close() {
        freeBytes += bytes;
      }
    };
  }

  @Override
  public StagingBuffer allocateStaging(int bytes) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Queue createQueue() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Program compile(String source, int registers) {
    compilationCount++;
    return createProgram(source.getBytes(UTF_8));
  }

  @Override
  public Program load(byte[] binary, int registers) {
    if (rejectsBinaries) {
      throw new BackendException("the binary is from another driver");
    }
    return createProgram(binary);
  }

  @Override
  public void close() {}

  private static Program createProgram(byte[] binary) {
    return new Program() {
      @Override
      public Optional<byte[]> binary() {
        return Optional.of(binary);
      }

      @Override
      public void close() {}
    };
  }
}
