package grotto.circom.ceremony;

import grotto.api.backend.Device;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import java.lang.foreign.Arena;
import java.util.function.DoubleConsumer;

/**
 * The settings of one ceremony operation.
 *
 * @param progress receives the completed fraction
 * @param chunkSize the most points in one call to the device, where a step can be split; it bounds
 *     the host buffers
 */
record WorkContext(Device device, DoubleConsumer progress, int chunkSize) {
  /**
   * Returns a context whose progress spans the fractions {@code from} to {@code to} of this one.
   */
  WorkContext withProgressRange(double from, double to) {
    return new WorkContext(
        device, fraction -> progress.accept(from + fraction * (to - from)), chunkSize);
  }

  PointArray allocateChunk(Group group, PointArray.Layout layout, long maxSize, Arena arena) {
    return PointArray.allocate(group, layout, Math.min(chunkSize, maxSize), arena);
  }
}
