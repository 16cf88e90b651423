package grotto.prover.setup;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.BackendException;
import grotto.api.Checkpoint;
import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.curve.Group;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.BitMask;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.KeyLayout.SectionRegion;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * Fills an array of a key with multiples of the generator, a chunk at a time. A few workers run
 * concurrently, so that gathering scalars, the device's work and writing the file overlap.
 */
final class PointWriter {
  /** One part of each point's logarithm: a factor times the scalar at the point's index. */
  record Term(Element factor, MemorySegment scalars) {}

  private static final int CHUNK_SIZE = 1 << 21;
  private static final int GPU_WORKER_COUNT = 4;

  private final Device device;
  private final AtomicFile file;
  private final LongConsumer onWritten;

  /** {@code onWritten} receives the size of each chunk, from any thread. */
  PointWriter(Device device, AtomicFile file, LongConsumer onWritten) {
    this.device = device;
    this.file = file;
    this.onWritten = onWritten;
  }

  void write(SectionRegion region, List<Term> terms) {
    long count = region.indices().cardinality();
    AtomicLong next = new AtomicLong();
    int workerCount = device.info().gpu() ? GPU_WORKER_COUNT : 1;
    Parallel.forRanges(
        Math.min(workerCount, Math.ceilDiv(count, CHUNK_SIZE)),
        1,
        (_, _) -> {
          try {
            runWorker(region, terms, next);
          } finally {
            // After a failure, this stops the other workers.
            next.set(count);
          }
        });
  }

  private void runWorker(SectionRegion region, List<Term> terms, AtomicLong next) {
    Group group = region.group();
    long count = region.indices().cardinality();
    long size = Math.min(count, CHUNK_SIZE);
    Element one = group.curve().fr().one();
    try (Arena arena = Arena.ofShared();
        Vector logs = device.allocate(group.curve(), size);
        Vector addend = device.allocate(group.curve(), size)) {
      MemorySegment gathered = arena.allocate(size * SCALAR_BYTES, Long.BYTES);
      PointArray buffer = PointArray.allocate(group, region.layout(), size, arena);
      for (long first; (first = next.getAndAdd(CHUNK_SIZE)) < count; ) {
        Checkpoint.pass();
        PointArray points = buffer.slice(0, Math.min(size, count - first));
        long firstIndex = region.indices().select(first);
        long sample = ThreadLocalRandom.current().nextLong(points.size());
        Element sampleLog = group.curve().fr().zero();
        Element previousWeight = sampleLog;
        for (Term term : terms) {
          MemorySegment scalars =
              gather(term.scalars(), region.indices(), firstIndex, points.size(), gathered);
          addend.write(0, scalars);
          device.vectors().combine(logs, previousWeight, logs, term.factor(), addend);
          previousWeight = one;
          Element scalar = group.curve().fr().read(scalars, sample * SCALAR_BYTES).orElseThrow();
          sampleLog = sampleLog.add(scalar.multiply(term.factor()));
        }
        device.msm().multiples(group.generator(), logs, points);
        requireSample(points, sample, group.generator().multiply(sampleLog));
        file.write(region.position() + first * group.pointBytes(), points.bytes());
        onWritten.accept(points.bytes().byteSize());
      }
    }
  }

  private void requireSample(PointArray points, long index, Point expected) {
    String fault = device.info().name() + " computed a wrong point of the key";
    try {
      if (!points.get(index).equals(expected)) {
        throw new BackendException(fault);
      }
    } catch (InvalidPointException e) {
      throw new BackendException(fault, e);
    }
  }

  /** Returns the scalars of {@code count} members, in place if they are consecutive. */
  private static MemorySegment gather(
      MemorySegment scalars, BitMask indices, long first, long count, MemorySegment gathered) {
    long length = count * SCALAR_BYTES;
    if (indices.rank(first + count) - indices.rank(first) == count) {
      return scalars.asSlice(first * SCALAR_BYTES, length);
    }
    long index = first;
    for (long offset = 0;
        offset < length;
        offset += SCALAR_BYTES, index = indices.nextSetBit(index + 1)) {
      MemorySegment.copy(scalars, index * SCALAR_BYTES, gathered, offset, SCALAR_BYTES);
    }
    return gathered.asSlice(0, length);
  }
}
