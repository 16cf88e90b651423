package grotto.backend.cpu.pairing;

import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import grotto.api.internal.MillerLoopRunner;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.host.ObjectPool;
import java.util.List;

/** Runs Miller loops on the batch arithmetic of this backend. */
public final class CpuMillerLoopRunner implements MillerLoopRunner {
  private final ObjectPool<BatchMillerLoop> scratchPool;

  /** Creates the service, and starts compiling its kernels. */
  public CpuMillerLoopRunner() {
    KernelMode mode = KernelMode.detect();
    Arithmetic.of(Curve.BLS12_381.fq(), mode).warmUpForPoints();
    Arithmetic.of(Curve.BLS12_381.fq(), mode).warmUpForExtension();
    scratchPool = new ObjectPool<>(() -> new BatchMillerLoop(mode));
  }

  @Override
  public void run(List<PointArray> g1Arrays, PointArray g2, FactorConsumer factors) {
    scratchPool.withInstance(loop -> loop.run(g1Arrays, g2, factors));
  }
}
