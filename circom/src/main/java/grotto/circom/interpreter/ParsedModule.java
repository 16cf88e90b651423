package grotto.circom.interpreter;

import static grotto.circom.interpreter.UnrecognizedModuleException.require;

import grotto.circom.wasm.HostFunctions.Import;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The sections of a module, with function bodies left undecoded. Chicory's parser allocates an
 * object per instruction, which takes longer than most witnesses do.
 */
final class ParsedModule {
  private static final byte[] HEADER = {0, 'a', 's', 'm', 1, 0, 0, 0};
  private static final int FUNCTION_TYPE = 0x60;
  private static final int EXTERNAL_FUNCTION = 0;

  /** The numbers of a function's parameters and results. */
  record Signature(int parameterCount, int resultCount) {}

  /** Bytes that initialize the memory at an address. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never modified.
  record DataSegment(int address, byte[] bytes) {}

  final List<Signature> types = new ArrayList<>();
  final List<Import> imports = new ArrayList<>();

  /** By function index, which counts the imports first. */
  final List<Signature> signatures = new ArrayList<>();

  /** By function index minus the number of imports. */
  final List<WasmReader> bodies = new ArrayList<>();

  final Map<String, Integer> exports = new HashMap<>();
  final List<Integer> table = new ArrayList<>();
  final List<DataSegment> data = new ArrayList<>();
  int pageCount;

  ParsedModule(byte[] bytes) {
    require(Arrays.equals(Arrays.copyOf(bytes, HEADER.length), HEADER), "header");
    WasmReader module = new WasmReader(bytes, HEADER.length, bytes.length);
    while (module.hasRemaining()) {
      int sectionId = module.readByte();
      WasmReader section = module.readSlice();
      // Custom sections and the table's declaration do not affect execution.
      if (sectionId != 0 && sectionId != 4) {
        for (int count = section.readLength(); count > 0; count--) {
          readEntry(sectionId, section);
        }
        require(!section.hasRemaining(), "section length");
      }
    }
    require(signatures.size() == imports.size() + bodies.size(), "function count");
  }

  private void readEntry(int sectionId, WasmReader in) {
    switch (sectionId) {
      case 1 -> {
        require(in.readByte() == FUNCTION_TYPE, "type");
        types.add(new Signature(in.readByteVector().length, in.readByteVector().length));
      }
      case 2 -> readImport(in);
      case 3 -> signatures.add(types.get(in.readUnsigned()));
      case 5 -> {
        require(in.readByte() == 0, "memory limit");
        pageCount = in.readUnsigned();
      }
      case 7 -> {
        String name = in.readName();
        int kind = in.readByte();
        int index = in.readUnsigned();
        if (kind == EXTERNAL_FUNCTION) {
          exports.put(name, index);
        }
      }
      case 9 -> readElementSegment(in);
      case 10 -> bodies.add(in.readSlice());
      case 11 -> {
        require(in.readByte() == 0, "data segment");
        data.add(new DataSegment(readConstantExpression(in), in.readByteVector()));
      }
      default -> throw new UnrecognizedModuleException("unsupported section " + sectionId);
    }
  }

  private void readImport(WasmReader in) {
    require(in.readName().equals(Import.MODULE_NAME), "import");
    String name = in.readName();
    require(in.readByte() == EXTERNAL_FUNCTION, "import");
    Signature signature = types.get(in.readUnsigned());
    for (Import function : Import.values()) {
      if (function.importName.equals(name)
          && function.parameterCount == signature.parameterCount()
          && signature.resultCount() == 0) {
        imports.add(function);
        signatures.add(signature);
        return;
      }
    }
    throw new UnrecognizedModuleException("unsupported import " + name);
  }

  private void readElementSegment(WasmReader in) {
    // Assemblers write an active segment either without a table index (0) or with one (2).
    int mode = in.readByte();
    require(mode == 0 || (mode == 2 && in.readUnsigned() == 0), "element segment");
    require(readConstantExpression(in) == table.size(), "element offset");
    require(mode == 0 || in.readByte() == EXTERNAL_FUNCTION, "element kind");
    for (int count = in.readLength(); count > 0; count--) {
      table.add(in.readUnsigned());
    }
  }

  private static int readConstantExpression(WasmReader in) {
    require(in.readByte() == WasmOpcodes.I32_CONST, "constant expression");
    int value = (int) in.readSigned();
    require(in.readByte() == WasmOpcodes.END, "constant expression");
    return value;
  }
}
