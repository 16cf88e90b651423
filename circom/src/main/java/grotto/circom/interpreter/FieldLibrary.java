package grotto.circom.interpreter;

import static grotto.circom.interpreter.UnrecognizedModuleException.require;
import static grotto.circom.interpreter.WasmOpcodes.BLOCK;
import static grotto.circom.interpreter.WasmOpcodes.BR;
import static grotto.circom.interpreter.WasmOpcodes.BR_IF;
import static grotto.circom.interpreter.WasmOpcodes.CALL;
import static grotto.circom.interpreter.WasmOpcodes.I32_CONST;
import static grotto.circom.interpreter.WasmOpcodes.I32_LOAD;
import static grotto.circom.interpreter.WasmOpcodes.I64_CONST;
import static grotto.circom.interpreter.WasmOpcodes.I64_STORE32;
import static grotto.circom.interpreter.WasmOpcodes.IF;
import static grotto.circom.interpreter.WasmOpcodes.LOCAL_GET;
import static grotto.circom.interpreter.WasmOpcodes.LOCAL_SET;
import static grotto.circom.interpreter.WasmOpcodes.LOCAL_TEE;
import static grotto.circom.interpreter.WasmOpcodes.LOOP;

import grotto.api.curve.Curve;
import grotto.circom.interpreter.ParsedModule.DataSegment;

/**
 * Recognizes the field routines with which every generator starts. They are identical from circom
 * 2.0.0 to 2.3.0, so one digest per curve identifies their code and constants.
 */
final class FieldLibrary {
  static final int FUNCTION_COUNT = 81;
  private static final int DATA_SEGMENT_COUNT = 15;

  private static final long BN254_DIGEST = 0xa2c548316a195f12L;
  private static final long BLS12_381_DIGEST = 0x188474d3adadcfbeL;

  private FieldLibrary() {}

  /** Returns the curve whose library {@code module} starts with. Consumes those bodies. */
  static Curve identify(ParsedModule module) {
    require(
        module.bodies.size() > FUNCTION_COUNT && module.data.size() > DATA_SEGMENT_COUNT,
        "field library");
    long digest = computeDigest(module);
    if (digest != BN254_DIGEST && digest != BLS12_381_DIGEST) {
      throw new UnrecognizedModuleException("unknown field library " + Long.toHexString(digest));
    }
    return digest == BN254_DIGEST ? Curve.BN254 : Curve.BLS12_381;
  }

  /** Returns the instruction that replaces a call of the library's function {@code index}. */
  static int findInstruction(int index) {
    return switch (index) {
      case 0 -> Instructions.COPY_LIMBS;
      case 1 -> Instructions.ZERO_LIMBS;
      case 33 -> Instructions.COPY;
      case 34 -> Instructions.COPY_ARRAY;
      case 35 -> Instructions.IS_TRUE;
      case 39 -> Instructions.TO_LONG_NORMAL;
      case 41 -> Instructions.NEGATE;
      case 43 -> Instructions.TO_INT;
      case 44 -> Instructions.ADD;
      case 45 -> Instructions.SUBTRACT;
      case 46 -> Instructions.ARE_EQUAL;
      case 48 -> Instructions.EQUAL;
      case 49 -> Instructions.NOT_EQUAL;
      case 50 -> Instructions.GREATER;
      case 51 -> Instructions.GREATER_OR_EQUAL;
      case 52 -> Instructions.LESS;
      case 53 -> Instructions.LESS_OR_EQUAL;
      case 54 -> Instructions.MULTIPLY;
      case 55 -> Instructions.QUOTIENT;
      case 56 -> Instructions.REMAINDER;
      case 58 -> Instructions.DIVIDE;
      case 59 -> Instructions.POWER;
      case 68 -> Instructions.SHIFT_LEFT;
      case 69 -> Instructions.SHIFT_RIGHT;
      case 71 -> Instructions.AND;
      case 73 -> Instructions.OR;
      case 75 -> Instructions.XOR;
      case 77 -> Instructions.NOT;
      case 78 -> Instructions.LOGICAL_AND;
      case 79 -> Instructions.LOGICAL_OR;
      case 80 -> Instructions.LOGICAL_NOT;
      default -> throw new UnrecognizedModuleException("unsupported field routine " + index);
    };
  }

  /**
   * Hashes decoded values, so that neither the assembler's encoding nor the number of imports
   * matters. The hash need not resist collisions: a module that forges one changes only its own
   * result.
   */
  private static long computeDigest(ParsedModule module) {
    long digest = 0;
    for (WasmReader body : module.bodies.subList(0, FUNCTION_COUNT)) {
      for (int count = body.readLength(); count > 0; count--) {
        digest = mix(mix(digest, body.readUnsigned()), body.readByte());
      }
      while (body.hasRemaining()) {
        digest = mixInstruction(digest, body, module.imports.size());
      }
    }
    for (DataSegment segment : module.data.subList(0, DATA_SEGMENT_COUNT)) {
      digest = mix(digest, segment.address());
      for (byte value : segment.bytes()) {
        digest = mix(digest, value);
      }
    }
    return digest;
  }

  private static long mixInstruction(long digest, WasmReader body, int importCount) {
    int opcode = body.readByte();
    long immediate =
        switch (opcode) {
          case BLOCK, LOOP, IF, I32_CONST, I64_CONST -> body.readSigned();
          case BR, BR_IF, LOCAL_GET, LOCAL_SET, LOCAL_TEE -> body.readUnsigned();
          case CALL -> body.readUnsigned() - importCount;
          default ->
              opcode >= I32_LOAD && opcode <= I64_STORE32
                  ? mix(body.readUnsigned(), body.readUnsigned())
                  : 0;
        };
    return mix(mix(digest, opcode), immediate);
  }

  private static long mix(long digest, long value) {
    return Long.rotateLeft((digest + value) * 0x9e3779b97f4a7c15L, 29) + 1;
  }
}
