package grotto.backend.cpu.vector;

import static grotto.backend.cpu.field.Batches.LANES;

import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.TransposeBuffer;
import java.lang.foreign.MemorySegment;

/** One thread's working memory for scalars, which it moves in chunks that fit the L1 cache. */
final class ScalarScratch {
  static final int BLOCKS = 32;
  static final int SIZE = BLOCKS * LANES;

  final Batches batches;
  final TransposeBuffer transposer;

  /** Two batches of {@link #SIZE} elements, and two single blocks. */
  final int first;

  final int second;
  final int firstFactor;
  final int secondFactor;

  ScalarScratch(Arithmetic arithmetic) {
    batches = new Batches(arithmetic);
    transposer = new TransposeBuffer(batches, 1, SIZE);
    first = batches.reserve(BLOCKS);
    second = batches.reserve(BLOCKS);
    firstFactor = batches.reserve(1);
    secondFactor = batches.reserve(1);
  }

  /** Reads consecutive scalars. They are not reduced. */
  void load(int out, MemorySegment scalars, long first, int count) {
    transposer.read(scalars, first, count);
    transposer.unpack(out, 0, Batches.blocksFor(count));
  }

  /** Reduces scalars, and writes them one after another. */
  void store(MemorySegment scalars, long first, int a, int count) {
    batches.reduce(a, Batches.blocksFor(count));
    transposer.pack(a, 0, 0, Batches.blocksFor(count));
    transposer.write(scalars, first, count);
  }
}
