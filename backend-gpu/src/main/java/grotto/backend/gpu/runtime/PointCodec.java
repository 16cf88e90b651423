package grotto.backend.gpu.runtime;

import grotto.api.Checkpoint;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.source.Arguments;
import grotto.backend.gpu.source.KernelFile;

/** Transfers points between host arrays and the kernels' layout; see {@code codec.c}. */
public record PointCodec(Gpu gpu) {
  private static final long BYTES_PER_SCOPE = 1L << 30;

  /**
   * Uploads, decodes and validates {@code count} points from index {@code first}, and stores them
   * in {@code to} from {@code toIndex}. The calling thread must have no open scope.
   */
  public void upload(PointArray points, long first, long count, Buffer to, long toIndex) {
    int stride = points.group().pointBytes();
    Kernels codec = gpu.kernels(KernelFile.CODEC, points.group().field());
    boolean bigEndian = points.layout() == Layout.BIG_ENDIAN;
    byte[] b = Arguments.encodeMontgomery(points.group().b());
    // With scratch, other threads that need memory would block for the whole upload.
    try (EvictableBuffers resultBuffer = EvictableBuffers.createWorking(gpu, Integer.BYTES);
        EvictableBuffers.Pin invalid = resultBuffer.pin()) {
      for (long offset = 0; offset < count; offset += BYTES_PER_SCOPE / stride) {
        long size = Math.min(BYTES_PER_SCOPE / stride, count - offset);
        long start = toIndex + offset;
        Checkpoint.pass();
        try (CommandScope scope = gpu.openScope()) {
          scope.write(to, start * stride, points.slice(first + offset, size).bytes());
          scope.clear(invalid.get(0), 16);
          scope.launch(
              codec, "decode_points", size, to, start, start + size, bigEndian, b, invalid.get(0));
          int complement = scope.readWord(invalid.get(0), 0);
          if (complement != 0) {
            throw new InvalidPointException(first + ~complement - toIndex);
          }
        }
      }
    }
  }

  /** Fills {@code out} from {@code fromIndex} of {@code from}, encoding those points in place. */
  public void download(CommandScope scope, Buffer from, long fromIndex, PointArray out) {
    scope.launch(
        gpu.kernels(KernelFile.CODEC, out.group().field()),
        "encode_points",
        out.size(),
        from,
        fromIndex,
        fromIndex + out.size(),
        out.layout() == Layout.BIG_ENDIAN);
    scope.read(from, fromIndex * out.group().pointBytes(), out.bytes());
  }
}
