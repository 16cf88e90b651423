package grotto.backend.gpu.msm;

import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.ScalarArray;
import org.jspecify.annotations.Nullable;

/** The scalars of an MSM and the base of each, as two ranges or two index lists. */
record Terms(
    ScalarArray scalars,
    @Nullable Buffer scalarList,
    @Nullable Buffer baseList,
    long firstScalar,
    long firstBase,
    long count) {
  static Terms ranges(ScalarArray scalars, long firstScalar, long firstBase, long count) {
    return new Terms(scalars, null, null, firstScalar, firstBase, count);
  }

  static Terms listed(ScalarArray scalars, Buffer scalarList, Buffer baseList, long count) {
    return new Terms(scalars, scalarList, baseList, 0, 0, count);
  }
}
