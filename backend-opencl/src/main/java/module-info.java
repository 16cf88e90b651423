import org.jspecify.annotations.NullMarked;

/** The GPU backend on OpenCL. */
@NullMarked
module grotto.backend.opencl {
  requires static org.jspecify;
  requires grotto.backend.gpu;
  requires jocl;
  requires org.slf4j;

  provides grotto.api.backend.Backend with
      grotto.backend.opencl.OpenClBackend;
}
