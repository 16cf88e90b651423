package grotto.api.backend;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.curve.Curve;
import grotto.api.field.Element;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;

/** Scalars on a device. They go in and out in canonical form: 32 little-endian bytes, below r. */
public interface Vector extends Handle {
  /** Returns the curve whose scalars these are. */
  Curve curve();

  /** Returns the number of scalars. */
  long size();

  /** Fills off-heap memory with the scalars that start at index {@code from}. */
  void read(long from, MemorySegment canonical);

  /** Overwrites the scalars that start at index {@code from} with those in off-heap memory. */
  void write(long from, MemorySegment canonical);

  /** Reads the whole vector onto the heap. */
  default List<Element> toList() {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment bytes = arena.allocate(size() * SCALAR_BYTES, Long.BYTES);
      read(0, bytes);
      return LongStream.range(0, size())
          .mapToObj(i -> curve().fr().read(bytes, i * SCALAR_BYTES).orElseThrow())
          .toList();
    }
  }

  /** Overwrites the start of the vector. */
  default void set(List<Element> values) {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment bytes = arena.allocate((long) values.size() * SCALAR_BYTES, Long.BYTES);
      for (int i = 0; i < values.size(); i++) {
        curve().fr().write(bytes, (long) i * SCALAR_BYTES, values.get(i));
      }
      write(0, bytes);
    }
  }
}
