package grotto.api.conformance;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Checks for two faults of native bindings: buffers that the GC moves, and 32-bit lengths. */
record TransferChecks(Device device, Curve curve, Sizes sizes) {
  private static final long LONG_TRANSFER_BYTES = (1L << 31) + 2 * SCALAR_BYTES;
  private static final int TAIL_LENGTH = 4;
  private static final int GC_COUNT = 3;

  List<Check> listChecks() {
    List<Check> checks = new ArrayList<>();
    checks.add(
        Inputs.newCheck(
            curve, "transfers survive garbage collection", this::checkGarbageCollection));
    if (sizes.hasLarge() && device.info().memoryBytes() > 2 * LONG_TRANSFER_BYTES) {
      checks.add(
          Inputs.newCheck(curve, "a transfer above 2 GiB is complete", this::checkLongTransfer));
    }
    return checks;
  }

  private void checkGarbageCollection(Inputs inputs) {
    Scalars scalars = inputs.uniformScalars(sizes.medium());
    CompletableFuture<?> collecting =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < GC_COUNT; i++) {
                System.gc();
              }
            });
    do {
      try (Vector vector = inputs.upload(device, scalars)) {
        scalars.assertEquals(inputs.download(vector), "a vector transferred during a collection");
      }
    } while (!collecting.isDone());
  }

  private void checkLongTransfer(Inputs inputs) {
    MemorySegment expected = inputs.uniformScalars(TAIL_LENGTH).bytes();
    try (Arena arena = Arena.ofShared();
        Vector vector = device.allocate(curve, LONG_TRANSFER_BYTES / SCALAR_BYTES)) {
      MemorySegment whole = arena.allocate(LONG_TRANSFER_BYTES, Long.BYTES);
      MemorySegment tail =
          whole.asSlice(LONG_TRANSFER_BYTES - expected.byteSize()).copyFrom(expected);
      vector.write(0, whole);
      tail.fill((byte) 0);
      vector.read(0, whole);
      Check.assertEquals(-1L, tail.mismatch(expected), "the first byte of the tail that differs");
    }
  }
}
