import org.jspecify.annotations.NullMarked;

/** GPU kernels and the host logic that drives them. */
@NullMarked
@SuppressWarnings("module") // The drivers are compiled after this module.
module grotto.backend.gpu {
  requires static org.jspecify;
  requires transitive grotto.api;
  requires com.google.common;
  requires org.slf4j;

  exports grotto.backend.gpu to
      grotto.backend.cuda,
      grotto.backend.opencl;
  exports grotto.backend.gpu.driver to
      grotto.backend.cuda,
      grotto.backend.opencl;
}
