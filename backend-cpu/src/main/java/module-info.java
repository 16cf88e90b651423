import org.jspecify.annotations.NullMarked;

/** The backend for threads and the Vector API. */
@NullMarked
module grotto.backend.cpu {
  requires static org.jspecify;
  requires grotto.api;
  requires org.slf4j;
  requires static jdk.incubator.vector;

  provides grotto.api.backend.Backend with
      grotto.backend.cpu.CpuBackend;
  provides grotto.api.batch.BatchRunner with
      grotto.backend.cpu.program.CpuBatchRunner;
  provides grotto.api.internal.MillerLoopRunner with
      grotto.backend.cpu.pairing.CpuMillerLoopRunner;
}
