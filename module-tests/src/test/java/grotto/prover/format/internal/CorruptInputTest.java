package grotto.prover.format.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every mutation of a valid file either parses or gets a one-line validation error. */
class CorruptInputTest {
  private static final int TRIALS = 250;
  private static final long[] COUNTS = {0, 1, 2, 255, (1L << 31) - 1, 1L << 31, (1L << 32) - 1, -1};

  @ParameterizedTest
  @EnumSource
  void corruptInputIsParsedOrRejected(Parser parser, @TempDir Path tempDirectory) {
    List<byte[]> seeds = parser.createSeeds(tempDirectory);
    assertThat(seeds).allMatch(parser::accepts);
    assertThat(seeds).noneMatch(seed -> parser.accepts(Arrays.copyOf(seed, seed.length - 1)));
    SplittableRandom random = new SplittableRandom(1);
    int rejectedCount = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      rejectedCount += parser.accepts(corrupt(seeds.get(trial % seeds.size()), random)) ? 0 : 1;
    }
    assertThat(rejectedCount).isGreaterThan(TRIALS / 3);
  }

  private static byte[] corrupt(byte[] valid, SplittableRandom random) {
    ByteBuffer bytes = ByteBuffer.wrap(valid.clone()).order(ByteOrder.LITTLE_ENDIAN);
    // Most counts and lengths are near the start.
    int offset =
        random.nextInt(Math.min(random.nextBoolean() ? 128 : valid.length, valid.length - 8));
    long count = COUNTS[random.nextInt(COUNTS.length)];
    return switch (random.nextInt(5)) {
      case 0 -> bytes.put(offset, (byte) (valid[offset] ^ (1 << random.nextInt(8)))).array();
      case 1 -> bytes.putInt(offset & -4, (int) count).array();
      case 2 -> bytes.putLong(offset, count).array();
      case 3 -> bytes.put(offset, valid, random.nextInt(valid.length - 8), 8).array();
      default -> Arrays.copyOf(valid, offset);
    };
  }
}
