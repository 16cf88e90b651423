package grotto.circom.witness;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.GrottoException;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Witness;
import grotto.circom.wasm.WasmException;
import grotto.prover.engine.WitnessSource;
import grotto.prover.format.internal.FileKind;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.WtnsFile;
import grotto.prover.groth16.ProvingKey;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Computes witnesses with the {@code .wasm} of any circom 2 release. The generator is loaded once
 * and has no access to files or the network. A calculator is immutable and thread-safe: every
 * calculation has its own memory, and the {@code with} methods return copies that share the code.
 *
 * <p>A calculation runs until it completes, its thread is interrupted, its {@link
 * grotto.api.Checkpoint} hook throws (as when an engine's job is cancelled), or it times out.
 */
public final class WitnessCalculator {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

  private final LoadedGenerator generator;
  private final Duration timeout;
  private final Consumer<String> log;
  private final Consumer<String> warnings;
  private final @Nullable Path symbolFile;

  private WitnessCalculator(
      LoadedGenerator generator,
      Duration timeout,
      Consumer<String> log,
      Consumer<String> warnings,
      @Nullable Path symbolFile) {
    this.generator = generator;
    this.timeout = timeout;
    this.log = log;
    this.warnings = warnings;
    this.symbolFile = symbolFile;
  }

  /**
   * Loads a generator from a file.
   *
   * @throws BadInputException naming the file, if it is unreadable or not from circom 2
   */
  public static WitnessCalculator load(Path wasmFile) {
    FileKind kind = FileKind.of(wasmFile);
    if (kind != FileKind.WASM) {
      throw new BadInputException(wasmFile + ": is " + kind + ", not " + FileKind.WASM);
    }
    try {
      LoadedGenerator.requireWithinLimit(wasmFile.toString(), Files.size(wasmFile));
      return load(wasmFile.toString(), Files.readAllBytes(wasmFile));
    } catch (IOException e) {
      throw new BadInputException(wasmFile + ": " + InputFiles.describeError(e), e);
    }
  }

  /** Like {@link #load(Path)}, for a file's content; {@code name} appears in error messages. */
  public static WitnessCalculator load(String name, byte[] wasm) {
    return new WitnessCalculator(
        LoadedGenerator.load(name, wasm, new CancellationCheck(name, DEFAULT_TIMEOUT)),
        DEFAULT_TIMEOUT,
        _ -> {},
        warning -> LoggerFactory.getLogger(WitnessCalculator.class).warn("{}", warning),
        null);
  }

  /** Sets the time limit of each calculation. The default is ten minutes. */
  public WitnessCalculator withTimeout(Duration timeout) {
    checkArgument(timeout.isPositive(), "timeout must be positive: timeout=%s", timeout);
    return new WitnessCalculator(generator, timeout, log, warnings, symbolFile);
  }

  /** Sets the receiver of the circuit's {@code log()} lines, which by default are discarded. */
  public WitnessCalculator withLog(Consumer<String> log) {
    return new WitnessCalculator(generator, timeout, log, warnings, symbolFile);
  }

  /** Sets the receiver of warnings, which name signals but no values. The default is SLF4J. */
  public WitnessCalculator withWarnings(Consumer<String> warnings) {
    return new WitnessCalculator(generator, timeout, log, warnings, symbolFile);
  }

  /** Sets circom's {@code .sym} file, with which missing input signals are reported by name. */
  public WitnessCalculator withSymbols(Path symbolFile) {
    return new WitnessCalculator(generator, timeout, log, warnings, symbolFile);
  }

  /** Returns the curve whose scalar field the circuit was compiled for. */
  public Curve curve() {
    return generator.curve();
  }

  /** Returns the length of a witness. */
  public int wireCount() {
    return generator.wireCount();
  }

  /** Returns the number of input values, over all signals. */
  public int inputCount() {
    return generator.inputCount();
  }

  /** Like {@link #calculate(CircuitInputs, SegmentAllocator)}, in garbage-collected memory. */
  public Witness calculate(CircuitInputs inputs) {
    return calculate(inputs, Arena.ofAuto());
  }

  /**
   * Computes a witness in {@code memory}, which must be accessible from other threads.
   *
   * @throws FalseStatementException naming the template and line of a failed assertion
   * @throws BadInputException naming the signal or the run-time error
   * @throws WitnessTimeoutException if the timeout expires
   * @throws java.util.concurrent.CancellationException if the thread is interrupted
   */
  public Witness calculate(CircuitInputs inputs, SegmentAllocator memory) {
    Runnable poll = new CancellationCheck(generator.name(), timeout);
    poll.run();
    try (Arena scratch = Arena.ofShared()) {
      MemorySegment values =
          Generator.execute(
              generator.module(), log, poll, instance -> runCircuit(instance, inputs, scratch));
      return WtnsFile.compactWitness(curve(), values, memory);
    } catch (AbortException e) {
      throw translateAbort(e, inputs);
    } catch (WasmException e) {
      throw newRuntimeError(inputs, e.getMessage());
    }
  }

  /**
   * Checks a key's field and wire count against the generator's.
   *
   * @throws BadInputException giving both, if they differ
   */
  public void requireCompatible(ProvingKey key) {
    try {
      key.requireCompatible(curve(), wireCount());
    } catch (BadInputException e) {
      throw new BadInputException(generator.name() + ": " + e.getMessage(), e);
    }
  }

  /** Returns a source for an engine's job, which first calls {@link #requireCompatible}. */
  public WitnessSource asWitnessSource(CircuitInputs inputs) {
    return (key, memory) -> {
      requireCompatible(key);
      return calculate(inputs, memory);
    };
  }

  private MemorySegment runCircuit(Generator instance, CircuitInputs inputs, Arena scratch) {
    instance.initialize();
    new InputBinder(instance, inputs, curve().fr().modulus(), warnings).setInputs(symbolFile);
    MemorySegment values = scratch.allocate((long) wireCount() * SCALAR_BYTES, Long.BYTES);
    instance.readWires(values);
    return values;
  }

  private GrottoException translateAbort(AbortException abort, CircuitInputs inputs) {
    return switch (abort.code) {
      case AbortException.ASSERTION_FAILED ->
          new FalseStatementException(
              inputs.name() + " does not satisfy the circuit: " + abort.describe());
      case AbortException.OUT_OF_MEMORY ->
          LoadedGenerator.newMemoryLimitException(generator.name());
      default -> newRuntimeError(inputs, abort.describe());
    };
  }

  private BadInputException newRuntimeError(CircuitInputs inputs, @Nullable String error) {
    return new BadInputException(
        generator.name() + ": the witness generator failed on " + inputs.name() + ": " + error);
  }
}
