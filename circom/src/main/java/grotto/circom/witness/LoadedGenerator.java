package grotto.circom.witness;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.internal.UserDirectories;
import grotto.circom.interpreter.InterpretedModule;
import grotto.circom.wasm.CompiledModule;
import grotto.circom.wasm.ExecutableModule;
import grotto.circom.wasm.WasmException;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * A witness generator's code and the properties of its circuit.
 *
 * @param name appears in error messages
 */
record LoadedGenerator(
    String name, ExecutableModule module, Curve curve, int wireCount, int inputCount) {
  private static final long MAX_MODULE_BYTES = 256L << 20;

  /** Every wire takes 40 bytes of a memory of at most 2 GiB. */
  private static final int MAX_WIRE_COUNT = Integer.MAX_VALUE / 40;

  static LoadedGenerator load(String name, byte[] wasm, Runnable poll) {
    requireWithinLimit(name, wasm.length);
    try {
      ExecutableModule module =
          InterpretedModule.tryTranslate(wasm)
              .orElseGet(
                  () -> CompiledModule.compile(wasm, UserDirectories.cache().resolve("wasm")));
      return Generator.execute(
          module.toMetadataModule(), _ -> {}, poll, instance -> inspect(name, module, instance));
    } catch (WasmException e) {
      throw switch (e.kind()) {
        case CIRCOM_1 ->
            new BadInputException(
                name
                    + ": was made by circom 1; recompile the circuit with circom 2, or make the"
                    + " .wtns with 'snarkjs wtns calculate' and use 'grotto prove'");
        case MEMORY_LIMIT -> newMemoryLimitException(name);
        default -> newInvalidModuleException(name, e);
      };
    } catch (AbortException e) {
      throw newInvalidModuleException(name, e);
    }
  }

  static void requireWithinLimit(String name, long byteCount) {
    if (byteCount > MAX_MODULE_BYTES) {
      throw newLimitException(name, "is larger than 256 MiB");
    }
  }

  static BadInputException newMemoryLimitException(String name) {
    return newLimitException(name, "needs more than 2 GiB of memory");
  }

  private static LoadedGenerator inspect(String name, ExecutableModule module, Generator instance) {
    BigInteger prime = instance.readPrime();
    Curve curve =
        Arrays.stream(Curve.values())
            .filter(candidate -> candidate.fr().modulus().equals(prime))
            .findAny()
            .orElseThrow(
                () ->
                    new BadInputException(
                        name + ": Groth16 needs a circuit compiled with -p bn128 or -p bls12381"));
    int wireCount = instance.getWireCount();
    if (wireCount < 1 || wireCount > MAX_WIRE_COUNT) {
      throw new WasmException(WasmException.Kind.OTHER, "the wire count is " + wireCount);
    }
    return new LoadedGenerator(name, module, curve, wireCount, instance.getInputCount());
  }

  private static BadInputException newInvalidModuleException(String name, Exception cause) {
    return new BadInputException(
        name + ": not a witness generator from circom 2: " + cause.getMessage(), cause);
  }

  private static BadInputException newLimitException(String name, String violation) {
    return new BadInputException(
        name
            + ": the witness generator "
            + violation
            + ", which is the limit;"
            + " make a .wtns with circom's C++ generator (--c) and use 'grotto prove'");
  }
}
