import org.jspecify.annotations.NullMarked;

/** The GPU backend on CUDA. */
@NullMarked
module grotto.backend.cuda {
  requires static org.jspecify;
  requires grotto.backend.gpu;
  requires jcuda;

  provides grotto.api.backend.Backend with
      grotto.backend.cuda.CudaBackend;
}
