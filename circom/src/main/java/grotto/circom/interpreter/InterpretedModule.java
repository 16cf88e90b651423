package grotto.circom.interpreter;

import static grotto.circom.interpreter.UnrecognizedModuleException.require;

import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import grotto.api.curve.Curve;
import grotto.circom.interpreter.ParsedModule.DataSegment;
import grotto.circom.wasm.ExecutableModule;
import grotto.circom.wasm.HostFunctions;
import grotto.circom.wasm.HostFunctions.Import;
import grotto.circom.wasm.WasmException;
import grotto.circom.wasm.WasmException.Kind;
import grotto.circom.wasm.WasmInstance;
import grotto.circom.wasm.WordMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** A generator with a recognized field library, translated to register code. */
public final class InterpretedModule implements ExecutableModule {
  final FieldOperators operators;
  final List<Import> imports;
  final Map<String, Integer> exports;

  /** By function index. Imports and library routines trap, since instructions replace them. */
  final RegisterFunction[] functions;

  final RegisterFunction[] table;
  private final List<DataSegment> data;
  private final int pageCount;

  private InterpretedModule(ParsedModule module) {
    Curve curve = FieldLibrary.identify(module);
    operators = new FieldOperators(curve.fr().modulus());
    imports = module.imports;
    exports = module.exports;
    data = module.data;
    pageCount = module.pageCount;
    require(pageCount <= Memory.RUNTIME_MAX_PAGES, "memory size");
    int firstTemplate = imports.size() + FieldLibrary.FUNCTION_COUNT;
    functions = new RegisterFunction[module.signatures.size()];
    for (int index = 0; index < functions.length; index++) {
      functions[index] =
          index < firstTemplate
              ? new RegisterFunction(new int[] {Instructions.TRAP}, 1)
              : FunctionTranslator.translate(module, index);
    }
    table = new RegisterFunction[module.table.size()];
    for (int index = 0; index < table.length; index++) {
      table[index] = functions[module.table.get(index)];
    }
  }

  private InterpretedModule(InterpretedModule original, List<DataSegment> data, int pageCount) {
    operators = original.operators;
    imports = original.imports;
    exports = original.exports;
    functions = original.functions;
    table = original.table;
    this.data = data;
    this.pageCount = pageCount;
  }

  /** Translates a module; empty unless it is as circom emits it. */
  public static Optional<ExecutableModule> tryTranslate(byte[] bytes) {
    try {
      return Optional.of(new InterpretedModule(new ParsedModule(bytes)));
    } catch (UnrecognizedModuleException | IndexOutOfBoundsException e) {
      LoggerFactory.getLogger(InterpretedModule.class)
          .debug("The module is not as circom emits it: {}", e.getMessage());
      return Optional.empty();
    }
  }

  @Override
  public boolean hasImport(String name) {
    return imports.stream().anyMatch(function -> function.importName.equals(name));
  }

  @Override
  public boolean hasExport(String name) {
    return exports.containsKey(name);
  }

  /** The prime and the shared buffer are in the first page. */
  @Override
  public ExecutableModule toMetadataModule() {
    if (!hasExport("getInputSize")) {
      return this;
    }
    List<DataSegment> firstPage = new ArrayList<>();
    for (DataSegment segment : data) {
      if (segment.address() + segment.bytes().length <= Memory.PAGE_SIZE) {
        firstPage.add(segment);
      }
    }
    return new InterpretedModule(this, firstPage, 1);
  }

  @Override
  public <T> T execute(HostFunctions host, Runnable poll, Function<WasmInstance, T> action) {
    try {
      WordMemory memory = new WordMemory(new MemoryLimits(pageCount));
      for (DataSegment segment : data) {
        memory.write(segment.address(), segment.bytes());
      }
      return action.apply(new Interpreter(this, memory, host, poll));
    } catch (IndexOutOfBoundsException e) {
      throw new WasmException(Kind.OTHER, "memory access out of bounds", e);
    } catch (ArithmeticException e) {
      throw new WasmException(Kind.OTHER, "division by zero", e);
    } catch (StackOverflowError e) {
      throw new WasmException(Kind.OTHER, "call stack exhausted", e);
    }
  }
}
