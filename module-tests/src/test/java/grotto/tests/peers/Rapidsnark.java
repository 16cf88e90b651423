package grotto.tests.peers;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Times rapidsnark's library with the key loaded, and prints a row in the JSON form of {@code
 * grotto bench}. It runs as a source file.
 */
public final class Rapidsnark {
  private static final long TEXT_BYTES = 1 << 16;
  private static final Arena MEMORY = Arena.global();

  private final SymbolLookup library;

  private Rapidsnark(Path library) {
    this.library = SymbolLookup.libraryLookup(library, MEMORY);
  }

  /** Takes LIBRARY WORK SIZE RUNS KEY.zkey WITNESS.wtns PROOF.json PUBLIC.json. */
  public static void main(String[] args) throws Throwable {
    Rapidsnark rapidsnark = new Rapidsnark(Path.of(args[0]));
    int runs = Integer.parseInt(args[3]);
    MemorySegment key = map(Path.of(args[4]));
    MemorySegment witness = map(Path.of(args[5]));
    MemorySegment prover = MEMORY.allocate(ADDRESS);
    MemorySegment proof = MEMORY.allocate(TEXT_BYTES);
    MemorySegment inputs = MEMORY.allocate(TEXT_BYTES);
    rapidsnark.call("groth16_prover_create", prover, key, key.byteSize());
    List<Double> millis = new ArrayList<>();
    Duration warm = Duration.ZERO;
    for (int run = 0; run <= runs; run++) {
      long start = System.nanoTime();
      rapidsnark.call(
          "groth16_prover_prove",
          prover.get(ADDRESS, 0),
          witness,
          witness.byteSize(),
          proof,
          MEMORY.allocateFrom(JAVA_LONG, TEXT_BYTES),
          inputs,
          MEMORY.allocateFrom(JAVA_LONG, TEXT_BYTES));
      if (run == 0) {
        warm = processorTime();
      } else {
        millis.add((System.nanoTime() - start) / 1e6);
      }
    }
    System.out.printf(
        "{\"work\":\"%s\",\"size\":%s,\"by\":\"rapidsnark\",\"millis\":%s,"
            + "\"details\":{\"processor ms\":%s}}%n",
        args[1], args[2], millis, processorTime().minus(warm).toNanos() / 1e6 / runs);
    Files.writeString(Path.of(args[6]), proof.getString(0));
    Files.writeString(Path.of(args[7]), inputs.getString(0));
  }

  /**
   * Each function ends with a buffer for its error and that buffer's size, and returns 0 if well.
   */
  private void call(String function, Object... arguments) throws Throwable {
    MemorySegment error = MEMORY.allocate(TEXT_BYTES);
    List<Object> all = Stream.concat(Stream.of(arguments), Stream.of(error, TEXT_BYTES)).toList();
    MemoryLayout[] layouts =
        all.stream()
            .map(each -> each instanceof Long ? JAVA_LONG : ADDRESS)
            .toArray(MemoryLayout[]::new);
    Object status =
        Linker.nativeLinker()
            .downcallHandle(library.findOrThrow(function), FunctionDescriptor.of(JAVA_INT, layouts))
            .invokeWithArguments(all);
    if (!status.equals(0)) {
      throw new IllegalStateException(function + ": " + error.getString(0));
    }
  }

  private static MemorySegment map(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), MEMORY);
    }
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
