package grotto.backend.gpu.vector;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.backend.gpu.source.Arguments.encodeMontgomery;

import grotto.api.Checkpoint;
import grotto.api.backend.Ntt;
import grotto.api.backend.Vector;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.LruTableCache;
import grotto.backend.gpu.runtime.ScalarArray;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.source.KernelFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** NTTs on a device, as passes over tiles; see {@code ntt.c}. */
public final class GpuNtt implements Ntt {
  private record Domain(Element root, long size, int twiddleBits) {}

  private static final int TWIDDLE_MEMORY_DIVISOR = 32;

  private final Gpu gpu;
  private final LruTableCache<Domain> twiddles = new LruTableCache<>();

  /** Creates the NTT capability of {@code gpu}. */
  public GpuNtt(Gpu gpu) {
    this.gpu = gpu;
  }

  @Override
  public void evaluate(Vector vector, Element root, Element shift) {
    transform(
        vector,
        root,
        shift,
        transform -> {
          transform.enqueueReorderingPass(true);
          transform.enqueuePasses(transform.reorderingStages, true);
        });
  }

  @Override
  public void interpolate(Vector vector, Element root, Element shift) {
    transform(
        vector,
        root,
        shift.inverse(),
        transform -> {
          transform.enqueuePasses(transform.reorderingStages, false);
          transform.enqueueReorderingPass(false);
        });
  }

  @Override
  public void extend(Vector vector, Element root, Element shift) {
    transform(vector, root, shift, transform -> transform.enqueueRoundTrip(false));
  }

  @Override
  public void differentiate(Vector vector, Element root) {
    transform(vector, root, root.field().one(), transform -> transform.enqueueRoundTrip(true));
  }

  private void transform(Vector vector, Element root, Element ratio, Consumer<Transform> passes) {
    GpuVector gpuVector = GpuVector.of(gpu, vector);
    long size = gpuVector.size();
    checkArgument(Long.bitCount(size) == 1, "vector size must be a power of two: %s", size);
    checkArgument(
        root.field() == gpuVector.curve().fr(),
        "root must be a scalar of %s: %s",
        gpuVector.curve(),
        root);
    Checkpoint.pass();
    gpu.kernels(KernelFile.NTT, root.field()).compileAsync();
    Scratch scratch = new Scratch();
    Powers powers = new Powers(gpu, scratch, size, ratio);
    int lowBits = chooseTwiddleBits(size);
    try (EvictableBuffers.Pin data = gpuVector.data().pin();
        EvictableBuffers.Pin tables =
            twiddles.pin(
                new Domain(root, size, lowBits), () -> createTwiddles(root, size, lowBits));
        CommandScope scope = gpu.openScope(scratch)) {
      List<Object> operands = List.of(data.scalars(0), tables.get(0), tables.get(1), lowBits);
      passes.accept(new Transform(scope, operands, size, ratio, powers));
    }
  }

  /** All n/2 twiddles are tabulated unless they exceed a share of the device's memory. */
  private int chooseTwiddleBits(long size) {
    int bits = Math.max(1, Long.numberOfTrailingZeros(size) - 1);
    long maxBytes =
        Math.min(
            gpu.memory().limit() / TWIDDLE_MEMORY_DIVISOR,
            gpu.properties().maxAllocationBytes() / 2);
    int maxBits =
        Long.numberOfTrailingZeros(Long.highestOneBit(Math.max(1, maxBytes / SCALAR_BYTES)));
    return Math.clamp(maxBits, Math.ceilDiv(bits, 2), bits);
  }

  private EvictableBuffers createTwiddles(Element root, long size, int lowBits) {
    long lowCount = Math.min(size / 2, 1L << lowBits);
    long highCount = Math.max(1, (size / 2) >> lowBits);
    return new EvictableBuffers(
        gpu,
        Usage.CACHED,
        List.of(lowCount * SCALAR_BYTES, highCount * SCALAR_BYTES),
        buffers -> {
          fillReversedPowers(root.pow(highCount), lowCount, buffers.get(0));
          fillReversedPowers(root, highCount, buffers.get(1));
        });
  }

  private void fillReversedPowers(Element ratio, long count, Buffer out) {
    Scratch scratch = new Scratch();
    Powers powers = new Powers(gpu, scratch, count, ratio);
    try (CommandScope scope = gpu.openScope(scratch)) {
      powers
          .tabulate(scope, encodeMontgomery(ratio.field().one()), true)
          .fill(scope, new ScalarArray(gpu, List.of(out)));
    }
  }

  /** The passes of one transform, enqueued in one scope. */
  private final class Transform {
    private final CommandScope scope;

    /** The vector and the twiddle tables, which every kernel takes first. */
    private final List<Object> operands;

    private final int bits;
    private final Element ratio;
    private final Powers powers;
    private final Kernels kernels;
    private final int tileBits;

    /** The number of stages in the reordering pass. */
    final int reorderingStages;

    Transform(CommandScope scope, List<Object> operands, long size, Element ratio, Powers powers) {
      this.scope = scope;
      this.operands = operands;
      this.bits = Long.numberOfTrailingZeros(size);
      this.ratio = ratio;
      this.powers = powers;
      kernels = gpu.kernels(KernelFile.NTT, ratio.field());
      tileBits = Integer.numberOfTrailingZeros(4 * kernels.groupSize());
      reorderingStages = Math.min(bits, tileBits - 1) / 2;
    }

    /**
     * Enqueues the stages of index bits {@code lowest} and above. A pass cannot use every tile bit
     * for stages: it needs contiguous runs of at least two elements.
     */
    void enqueuePasses(int lowest, boolean forward) {
      List<Integer> bounds = new ArrayList<>(List.of(lowest));
      for (int remainingPasses = Math.ceilDiv(bits - bounds.getLast(), tileBits - 1);
          remainingPasses > 0;
          remainingPasses--) {
        bounds.add(bounds.getLast() + (bits - bounds.getLast()) / remainingPasses);
      }
      for (int i = 1; i < bounds.size(); i++) {
        int pass = forward ? i : bounds.size() - i;
        int low = bounds.get(pass - 1);
        int stages = bounds.get(pass) - low;
        int size = Math.min(tileBits, low + stages);
        long threads = (long) kernels.groupSize() << (bits - size);
        launch("butterflies", threads, forward, size, stages, low, size - stages);
      }
    }

    /** Interpolates, multiplies coefficient k by k or else by ratio^k, and evaluates. */
    void enqueueRoundTrip(boolean multipliesByIndex) {
      int middleStages = Math.min(bits, tileBits);
      enqueuePasses(middleStages, false);
      launch(
          "scaling_butterflies",
          (long) kernels.groupSize() << (bits - middleStages),
          bits,
          middleStages,
          multipliesByIndex
              ? null
              : powers.tabulate(scope, encodeMontgomery(inverseSize()), true).table,
          powers.lowBits);
      enqueuePasses(middleStages, true);
    }

    private void launch(String kernel, long threads, @Nullable Object... arguments) {
      List<@Nullable Object> all = new ArrayList<>(operands);
      all.addAll(Arrays.asList(arguments));
      scope.launch(kernels, kernel, threads, all.toArray());
    }

    /**
     * Enqueues the lowest stages, on coefficients in natural order. It multiplies each by ratio^i,
     * and for the inverse by 1/n.
     */
    void enqueueReorderingPass(boolean forward) {
      Element one = ratio.field().one();
      launch(
          "reordering_butterflies",
          (long) kernels.groupSize() << (bits - 2 * reorderingStages),
          forward,
          bits,
          reorderingStages,
          ratio.equals(one)
              ? null
              : powers.tabulate(scope, encodeMontgomery(forward ? one : inverseSize()), false)
                  .table,
          powers.lowBits);
    }

    /** Returns 1/n, which is -(r - 1)/n. */
    private Element inverseSize() {
      PrimeField fr = ratio.field().prime();
      return fr.of(fr.modulus().clearBit(0).shiftRight(bits)).negate();
    }
  }
}
