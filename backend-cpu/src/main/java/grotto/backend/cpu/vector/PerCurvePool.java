package grotto.backend.cpu.vector;

import grotto.api.curve.Curve;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.host.ObjectPool;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** A pool of working memory for each curve's scalar field. */
final class PerCurvePool<T> {
  private final Map<Curve, ObjectPool<T>> pools = new ConcurrentHashMap<>();
  private final Function<Curve, ObjectPool<T>> newPool;

  PerCurvePool(KernelMode mode, Function<Arithmetic, T> factory) {
    newPool = curve -> new ObjectPool<>(() -> factory.apply(Arithmetic.of(curve.fr(), mode)));
  }

  void withInstance(Curve curve, Consumer<T> work) {
    pools.computeIfAbsent(curve, newPool).withInstance(work);
  }
}
