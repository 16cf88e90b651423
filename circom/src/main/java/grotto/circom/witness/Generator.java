package grotto.circom.witness;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.circom.wasm.ExecutableModule;
import grotto.circom.wasm.HostFunctions.Import;
import grotto.circom.wasm.WasmInstance;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The host's side of the interface of a circom 2 witness generator, for one run. Field elements
 * pass through a shared buffer in the generator's memory.
 */
final class Generator {
  private static final int ELEMENT_WORDS = SCALAR_BYTES / Integer.BYTES;
  private static final int WIRES_PER_CHUNK = 1024;
  private static final int MAX_MESSAGE_BYTES = 4096;
  private static final ValueLayout WORD = ValueLayout.JAVA_INT.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final long FNV_OFFSET = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  private final ExecutableModule module;
  private final WasmInstance instance;
  private final Consumer<String> log;
  private final WasmInstance.Export setInputSignal;
  private final int bufferAddress;
  private final List<String> trace = new ArrayList<>();
  private final List<String> logItems = new ArrayList<>();
  private @Nullable LegacyInputTable legacyInputs;

  private Generator(ExecutableModule module, WasmInstance instance, Consumer<String> log) {
    this.module = module;
    this.instance = instance;
    this.log = log;
    setInputSignal = instance.getExport("setInputSignal");
    bufferAddress = call("getSharedRWMemoryStart");
  }

  /**
   * Applies {@code action} to a new instance of {@code module}.
   *
   * @param log receives each line of the circuit's {@code log()}
   * @param poll runs at short intervals and throws to abort
   */
  static <T> T execute(
      ExecutableModule module, Consumer<String> log, Runnable poll, Function<Generator, T> action) {
    @Nullable Generator[] generator = {null};
    return module.execute(
        (function, argument) -> {
          if (generator[0] == null) {
            throw new AbortException(argument, List.of());
          }
          generator[0].handleImport(function, argument);
        },
        poll,
        instance -> {
          Generator created = new Generator(module, instance, log);
          generator[0] = created;
          return action.apply(created);
        });
  }

  /** Returns the field's modulus, or zero if its elements are not 32 bytes long. */
  BigInteger readPrime() {
    if (call("getFieldNumLen32") != ELEMENT_WORDS) {
      return BigInteger.ZERO;
    }
    call("getRawPrime");
    return readBuffer();
  }

  int getWireCount() {
    return call("getWitnessSize");
  }

  /** Prepares a run. A circuit without inputs runs at once. */
  void initialize() {
    call("init", 1);
    if (!module.hasExport("getInputSignalSize")) {
      legacyInputs = new LegacyInputTable(instance.getMemory(), bufferAddress);
    }
  }

  /** Returns the number of input values, over all signals. */
  int getInputCount() {
    if (module.hasExport("getInputSize")) {
      return call("getInputSize");
    }
    if (legacyInputs == null) {
      initialize();
    }
    return Objects.requireNonNull(legacyInputs).inputCount();
  }

  /** Returns the number of values in an input signal, or 0 if there is no such signal. */
  int getSignalSize(String signal) {
    long hash = hashName(signal);
    return legacyInputs != null
        ? legacyInputs.getSignalSize(hash)
        : Math.max(0, call("getInputSignalSize", (int) (hash >> 32), (int) hash));
  }

  /** Sets one value, which must be reduced. Setting the last input value runs the circuit. */
  void setInput(String signal, int index, BigInteger value) {
    int[] memory = instance.getMemory();
    for (int i = 0; i < ELEMENT_WORDS; i++) {
      memory[bufferAddress / Integer.BYTES + i] = value.shiftRight(i * Integer.SIZE).intValue();
    }
    long hash = hashName(signal);
    setInputSignal.call((int) (hash >> 32), (int) hash, index);
  }

  /** Fills {@code values} with every wire, as 32 little-endian bytes. */
  void readWires(MemorySegment values) {
    WasmInstance.Export getWitness = instance.getExport("getWitness");
    int wireCount = (int) (values.byteSize() / SCALAR_BYTES);
    int[] chunk = new int[WIRES_PER_CHUNK * ELEMENT_WORDS];
    for (int first = 0; first < wireCount; first += WIRES_PER_CHUNK) {
      int count = Math.min(WIRES_PER_CHUNK, wireCount - first);
      for (int i = 0; i < count; i++) {
        readWire(getWitness, first + i, chunk, i * ELEMENT_WORDS);
      }
      MemorySegment.copy(
          chunk, 0, values, WORD, (long) first * SCALAR_BYTES, count * ELEMENT_WORDS);
    }
  }

  private void readWire(WasmInstance.Export getWitness, int wire, int[] words, int offset) {
    getWitness.call(wire);
    System.arraycopy(
        instance.getMemory(), bufferAddress / Integer.BYTES, words, offset, ELEMENT_WORDS);
  }

  /** A generator identifies a signal only by the FNV-1a hash of its name. */
  private static long hashName(String name) {
    long hash = FNV_OFFSET;
    for (int i = 0; i < name.length(); i++) {
      hash = (hash ^ name.charAt(i)) * FNV_PRIME;
    }
    return hash;
  }

  private void handleImport(Import function, int argument) {
    switch (function) {
      case EXCEPTION_HANDLER -> {
        // Up to circom 2.0.6 the only message is still in the buffer.
        appendMessageToTrace();
        throw new AbortException(argument, trace);
      }
      case PRINT_ERROR_MESSAGE -> appendMessageToTrace();
      case WRITE_BUFFER_MESSAGE -> appendToLog(readMessage());
      case SHOW_SHARED_MEMORY -> {
        appendToLog(readBuffer().toString());
        // Up to circom 2.0.6 log() takes one value and sends no line terminator.
        if (!module.hasImport(Import.WRITE_BUFFER_MESSAGE.importName)) {
          appendToLog("\n");
        }
      }
      case PRINT_DEBUG -> {}
    }
  }

  private void appendMessageToTrace() {
    String message = readMessage();
    if (!message.isBlank()) {
      trace.add(message);
    }
  }

  private void appendToLog(String item) {
    if (item.equals("\n")) {
      log.accept(String.join(" ", logItems));
      logItems.clear();
    } else {
      logItems.add(item);
    }
  }

  private String readMessage() {
    WasmInstance.Export getMessageChar = instance.getExport("getMessageChar");
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (int next; text.size() < MAX_MESSAGE_BYTES && (next = getMessageChar.call()) != 0; ) {
      text.write(next);
    }
    return text.toString(UTF_8);
  }

  private BigInteger readBuffer() {
    int[] memory = instance.getMemory();
    BigInteger value = BigInteger.ZERO;
    for (int i = ELEMENT_WORDS - 1; i >= 0; i--) {
      long word = Integer.toUnsignedLong(memory[bufferAddress / Integer.BYTES + i]);
      value = value.shiftLeft(Integer.SIZE).or(BigInteger.valueOf(word));
    }
    return value;
  }

  private int call(String function, int... arguments) {
    return instance.getExport(function).call(arguments);
  }
}
