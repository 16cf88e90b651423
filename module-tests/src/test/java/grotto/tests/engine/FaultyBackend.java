package grotto.tests.engine;

import grotto.api.BackendException;
import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.Limits;
import grotto.api.backend.Msm;
import grotto.api.backend.Ntt;
import grotto.api.backend.Vector;
import grotto.api.backend.VectorOps;
import grotto.prover.backends.Backends;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Fake GPUs that do their work on the host's backend, through a hook that can fail any call. */
public final class FaultyBackend implements Backend {
  public static final String NAME = "faulty";

  /** As a plugin, the backend fails every call after this many. */
  public static final String FAIL_AFTER = "FAULTY_FAIL_AFTER";

  /** As {@code memoryBytes}, makes the devices use the memory of the host. */
  static final long HOST_MEMORY = 0;

  /** One call of a device or of its abilities. */
  public static final class Call {
    public final int device;
    public final String name;
    public final Device real;
    private final Object target;
    private final Method method;
    private final Object[] arguments;

    Call(int device, Device real, Object target, Method method, Object[] arguments) {
      this.device = device;
      this.name = method.getName();
      this.real = real;
      this.target = target;
      this.method = method;
      this.arguments = arguments;
    }

    public Object argument(int index) {
      return arguments[index];
    }

    /** Returns whether this is the H MSM, which each attempt makes once. */
    public boolean isHMsm() {
      return name.equals("sum");
    }

    /** Returns the length of the H MSM. */
    long vectorSize() {
      return ((Vector) arguments[1]).size();
    }

    /** Returns whether this measures or trims memory, as opposed to working on a proof. */
    public boolean isMemoryManagement() {
      return Set.of("bytesInUse", "hostBytesInUse", "trimMemory").contains(name);
    }

    public Object proceed() throws Throwable {
      try {
        return method.invoke(target, arguments);
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }
  }

  /** Answers a call in place of the device. */
  public interface Fault {
    Object answer(Call call) throws Throwable;
  }

  private final int count;
  private final long memoryBytes;
  private volatile Fault fault = Call::proceed;

  public FaultyBackend(int count, long memoryBytes) {
    this.count = count;
    this.memoryBytes = memoryBytes;
  }

  public FaultyBackend() {
    this(1, 1L << 30);
    inject(failAfter(Integer.parseInt(System.getenv(FAIL_AFTER))));
  }

  public static Fault failAfter(int calls) {
    AtomicInteger made = new AtomicInteger();
    return call -> {
      if (made.addAndGet(call.isMemoryManagement() ? 0 : 1) > calls) {
        throw new BackendException("illegal memory access");
      }
      return call.proceed();
    };
  }

  /** Reports no host memory, like a discrete GPU, although the work really uses some. */
  static Fault withoutHostMemory(Fault fault) {
    return call -> call.name.equals("hostBytesInUse") ? 0L : fault.answer(call);
  }

  public void inject(Fault next) {
    fault = next;
  }

  public Backends backends() {
    return Backends.builder().add(this).backend(NAME).build();
  }

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<DeviceInfo> devices() {
    return IntStream.range(0, count)
        .mapToObj(i -> DeviceInfo.complete(i, "GPU " + i, memoryBytes != HOST_MEMORY, memoryBytes))
        .toList();
  }

  @Override
  public Device open(DeviceInfo info, Limits limits) {
    Device real = Backends.builder().backend(Backends.AUTO).build().openHost().device();
    return wrap(Device.class, real, real, info);
  }

  private <T> T wrap(Class<T> type, T target, Device real, DeviceInfo info) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> {
              Call call = new Call(info.index(), real, target, method, arguments);
              return switch (call.name) {
                case "info" -> info;
                case "msm" -> wrap(Msm.class, real.msm(), real, info);
                case "ntt" -> wrap(Ntt.class, real.ntt(), real, info);
                case "vectors" -> wrap(VectorOps.class, real.vectors(), real, info);
                case "close" -> call.proceed();
                default -> fault.answer(call);
              };
            }));
  }
}
