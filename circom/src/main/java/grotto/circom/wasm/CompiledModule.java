package grotto.circom.wasm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.dylibso.chicory.compiler.InterpreterFallback;
import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.ExportFunction;
import com.dylibso.chicory.runtime.HostFunction;
import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.ChicoryException;
import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.ValType;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import grotto.circom.wasm.HostFunctions.Import;
import grotto.circom.wasm.WasmException.Kind;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A module that Chicory has compiled to JVM classes. */
public final class CompiledModule implements ExecutableModule {
  private static final int POLL_INTERVAL_MILLIS = 5;
  private static final long STACK_BYTES = 16 << 20;

  private final WasmModule module;
  private final Function<Instance, Machine> machineFactory;

  private CompiledModule(byte[] bytes, CompiledCodeCache cache) {
    // Validation takes longer than parsing, and a module in the cache has passed it.
    WasmModule unvalidated =
        Parser.builder().withValidation(false).build().parse(() -> new ByteArrayInputStream(bytes));
    module = cache.get(unvalidated.digest()) == null ? Parser.parse(bytes) : unvalidated;
    if (hasImport("error") && hasExport("getSignalOffset32")) {
      throw new WasmException(Kind.CIRCOM_1, "the module has the interface of circom 1");
    }
    int pageCount =
        module
            .memorySection()
            .map(memories -> memories.getMemory(0).limits().initialPages())
            .orElse(0);
    if (pageCount > Memory.RUNTIME_MAX_PAGES) {
      throw new WasmException(Kind.MEMORY_LIMIT, "the memory has " + pageCount + " pages");
    }
    machineFactory =
        MachineFactoryCompiler.builder(module)
            .withInterpreterFallback(InterpreterFallback.SILENT)
            .withCache(cache)
            .compile();
  }

  /**
   * Compiles a module, or loads its classes from {@code cacheDirectory}.
   *
   * @throws WasmException if the module is invalid
   */
  public static CompiledModule compile(byte[] bytes, Path cacheDirectory) {
    return translateErrors(() -> new CompiledModule(bytes, new CompiledCodeCache(cacheDirectory)));
  }

  @Override
  public boolean hasImport(String name) {
    return module.importSection().stream().anyMatch(entry -> entry.name().equals(name));
  }

  @Override
  public boolean hasExport(String name) {
    return IntStream.range(0, module.exportSection().exportCount())
        .anyMatch(index -> module.exportSection().getExport(index).name().equals(name));
  }

  /** Chicory's code stops only for an interrupt, so it runs on a thread of its own. */
  @Override
  public <T> T execute(HostFunctions host, Runnable poll, Function<WasmInstance, T> action) {
    FutureTask<T> task =
        new FutureTask<>(() -> translateErrors(() -> action.apply(instantiate(host))));
    Thread worker =
        Thread.ofPlatform().name("grotto-witness").daemon().stackSize(STACK_BYTES).start(task);
    try {
      while (true) {
        try {
          return Uninterruptibles.getUninterruptibly(task, POLL_INTERVAL_MILLIS, MILLISECONDS);
        } catch (TimeoutException _) {
          poll.run();
        }
      }
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } finally {
      worker.interrupt();
      Uninterruptibles.joinUninterruptibly(worker);
    }
  }

  private WasmInstance instantiate(HostFunctions host) {
    ImportValues.Builder imports = ImportValues.builder();
    for (Import function : Import.values()) {
      imports.addFunction(
          new HostFunction(
              Import.MODULE_NAME,
              function.importName,
              FunctionType.of(Collections.nCopies(function.parameterCount, ValType.I32), List.of()),
              (_, arguments) -> {
                host.call(function, function.parameterCount == 0 ? 0 : (int) arguments[0]);
                return new long[0];
              }));
    }
    return new ChicoryInstance(
        Instance.builder(module)
            .withMachineFactory(machineFactory)
            .withImportValues(imports.build())
            .withMemoryFactory(WordMemory::new)
            .build());
  }

  private static <T> T translateErrors(Supplier<T> action) {
    try {
      return action.get();
    } catch (ChicoryException | IndexOutOfBoundsException e) {
      String message = String.valueOf(e.getMessage());
      throw new WasmException(
          Kind.OTHER, message.contains("divide by zero") ? "division by zero" : message, e);
    }
  }

  private record ChicoryInstance(Instance instance) implements WasmInstance {
    @Override
    public Export getExport(String name) {
      ExportFunction function = instance.export(name);
      return arguments -> {
        long[] widened = new long[arguments.length];
        for (int i = 0; i < arguments.length; i++) {
          widened[i] = arguments[i];
        }
        long[] results = function.apply(widened);
        return results == null || results.length == 0 ? 0 : (int) results[0];
      };
    }

    @Override
    public int[] getMemory() {
      return instance.memory() instanceof WordMemory memory ? memory.words() : new int[0];
    }
  }
}
