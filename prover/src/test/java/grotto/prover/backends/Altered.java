package grotto.prover.backends;

import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.Msm;
import grotto.api.backend.Ntt;
import grotto.api.backend.VectorOps;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/** The host's backend, with some methods of it, its devices and their abilities replaced. */
public final class Altered {
  private static final Set<Class<?>> WRAPPED =
      Set.of(Device.class, Msm.class, Ntt.class, VectorOps.class);

  /** Stands in for every method of one name. It may change the arguments before the real call. */
  public interface Replacement {
    Object call(Object[] arguments, Callable<Object> real) throws Exception;
  }

  private Altered() {}

  public static Backend hostBackend(Map<String, Replacement> byMethod) {
    Backend real = Backends.builder().backend(Backends.AUTO).build().choose(0).backend();
    return (Backend) wrap(Backend.class, real, byMethod);
  }

  private static Object wrap(Class<?> type, Object target, Map<String, Replacement> byMethod) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          if (method.getName().equals("equals")) {
            return System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
          }
          try {
            Object result =
                byMethod
                    .getOrDefault(method.getName(), (_, real) -> real.call())
                    .call(arguments, () -> method.invoke(target, arguments));
            Class<?> returned = method.getReturnType();
            return WRAPPED.contains(returned) ? wrap(returned, result, byMethod) : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }
}
