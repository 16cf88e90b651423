package grotto.backend.gpu.points;

import static grotto.backend.gpu.source.Arguments.encodeMontgomery;

import grotto.api.Checkpoint;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.PointCodec;
import grotto.backend.gpu.source.KernelFile;

/**
 * An NTT on points, by Cooley-Tukey butterflies from the top index bit down, followed by a bit
 * reversal on the host.
 *
 * <p>A radix-4 butterfly needs three runs of doublings where two radix-2 stages need four. All
 * butterflies of a block share their twiddles, so a warp can use sliding windows.
 *
 * <p>The stages are grouped into rounds. A round passes every point through the device once, in
 * tiles that hold all operands of its stages.
 */
final class PointTransform {
  /** A round must be able to include one radix-2 and one radix-4 pass. */
  private static final int MIN_TILE_BITS = 3;

  /** Keeps the coordinate indices of a tile within a signed 32-bit word. */
  private static final int MAX_TILE_BITS = 29;

  private static final long DOWNLOAD_BYTES_PER_SCOPE = 1L << 30;

  private final Gpu gpu;
  private final PointCodec codec;
  private final Group group;
  private final Element root;
  private final int sizeBits;
  private final int tileBits;
  private final Buffer tile;
  private final ScalarMultiplier multiplier;

  private PointTransform(Gpu gpu, PointArray out, Element root, int tileBits, Buffer tile) {
    this.gpu = gpu;
    this.codec = new PointCodec(gpu);
    this.group = out.group();
    this.root = root;
    this.sizeBits = Long.numberOfTrailingZeros(out.size());
    this.tileBits = tileBits;
    this.tile = tile;
    multiplier = ScalarMultiplier.plan(gpu, group, (1L << tileBits) / 4, 3);
  }

  static void run(Gpu gpu, PointArray out, PointArray points, Element root) {
    int stride = out.group().pointBytes();
    long maxTileSize =
        Math.clamp(
            MemoryBudget.maxWorkingBytes(gpu) / stride, 1L << MIN_TILE_BITS, 1L << MAX_TILE_BITS);
    long tileSize = Math.min(out.size(), Long.highestOneBit(maxTileSize));
    try (EvictableBuffers tile = EvictableBuffers.createWorking(gpu, tileSize * stride);
        EvictableBuffers.Pin pin = tile.pin()) {
      new PointTransform(gpu, out, root, Long.numberOfTrailingZeros(tileSize), pin.get(0))
          .runRounds(out, points);
    }
    BitReversal.permute(out);
  }

  private void runRounds(PointArray out, PointArray points) {
    PointArray source = points;
    int topBit = sizeBits;
    while (topBit > tileBits) {
      // At most about half of the tile's bits are stages, so that its runs stay long.
      int stageCount = Math.min(topBit - tileBits, Math.max(2, tileBits / 2));
      stageCount += (topBit - stageCount) % 2;
      runRound(out, source, topBit, stageCount, tileBits);
      source = out;
      topBit -= stageCount;
    }
    runRound(out, source, topBit, topBit, topBit);
  }

  /**
   * Computes the stages of the {@code stageCount} index bits below {@code topBit}. A tile consists
   * of 2^stageCount runs, one for each value of those bits.
   *
   * @param blockBits the logarithm of the size, within a tile, of the first stage's blocks
   */
  private void runRound(
      PointArray out, PointArray source, int topBit, int stageCount, int blockBits) {
    boolean contiguous = stageCount == topBit;
    int runCount = contiguous ? 1 : 1 << stageCount;
    long runLength = (1L << tileBits) / runCount;
    long runStride = 1L << (topBit - stageCount);
    for (long tileIndex = 0; tileIndex < out.size() >> tileBits; tileIndex++) {
      long offset = tileIndex * runLength;
      long origin = contiguous ? offset : ((offset / runStride) << topBit) + offset % runStride;
      for (int run = 0; run < runCount; run++) {
        codec.upload(source, origin + run * runStride, runLength, tile, run * runLength);
      }
      // The count is odd only in the first round, whose first stage has no twiddles.
      int stage = stageCount % 2;
      if (stage == 1) {
        runRadix2Pass();
      }
      for (; stage < stageCount; stage += 2) {
        runRadix4Pass(blockBits - stage - 2, origin >> (topBit - stage));
      }
      for (int run = 0; run < runCount; run++) {
        download(run * runLength, out.slice(origin + run * runStride, runLength));
      }
    }
  }

  private void runRadix2Pass() {
    long half = 1L << (tileBits - 1);
    for (long first = 0; first < half; first += multiplier.capacity()) {
      Checkpoint.pass();
      PointView lower = PointView.from(tile, first);
      PointView upper = PointView.from(tile, half + first);
      long count = Math.min(multiplier.capacity(), half - first);
      try (CommandScope scope = gpu.openScope(multiplier.scratch())) {
        multiplier.affine().addAndSubtract(scope, lower, upper, upper, count);
      }
    }
  }

  /**
   * Computes two stages on blocks of 4·2^quarterBits points.
   *
   * @param firstBlock the index, in the whole transform, of the tile's first block
   */
  private void runRadix4Pass(int quarterBits, long firstBlock) {
    long butterflyCount = 1L << (tileBits - 2);
    byte[] fourthRoot = encodeMontgomery(root.pow(1L << (sizeBits - 2)));
    for (long first = 0; first < butterflyCount; first += multiplier.capacity()) {
      Checkpoint.pass();
      long count = Math.min(multiplier.capacity(), butterflyCount - first);
      long blockCount = ((first + count - 1) >> quarterBits) - (first >> quarterBits) + 1;
      PointView x0 = PointView.ofPart(tile, quarterBits, 2, 0, first);
      PointView x1 = PointView.ofPart(tile, quarterBits, 2, 1, first);
      PointView x2 = PointView.ofPart(tile, quarterBits, 2, 2, first);
      PointView x3 = PointView.ofPart(tile, quarterBits, 2, 3, first);
      try (CommandScope scope = gpu.openScope(multiplier.scratch())) {
        scope.launch(
            gpu.kernels(KernelFile.RECODE, root.field()),
            "compute_twiddles",
            blockCount,
            encodeMontgomery(root),
            fourthRoot,
            sizeBits - 2,
            firstBlock + (first >> quarterBits),
            blockCount,
            multiplier.scalars());
        multiplier.multiplyButterflyOperands(scope, x1, x2, x3, count, blockCount);
        Buffer products = scope.buffer(multiplier.points());
        BatchAffine affine = multiplier.affine();
        affine.addAndSubtract(scope, x0, PointView.from(products, 2 * count), x2, count);
        affine.addAndSubtract(scope, x0, PointView.from(products, 0), x1, count);
        affine.addAndSubtract(scope, x2, PointView.from(products, count), x3, count);
      }
    }
  }

  private void download(long tileIndex, PointArray out) {
    long maxCount = DOWNLOAD_BYTES_PER_SCOPE / group.pointBytes();
    for (long first = 0; first < out.size(); first += maxCount) {
      Checkpoint.pass();
      try (CommandScope scope = gpu.openScope()) {
        long count = Math.min(maxCount, out.size() - first);
        codec.download(scope, tile, tileIndex + first, out.slice(first, count));
      }
    }
  }
}
