package grotto.circom.interpreter;

/** The WebAssembly opcodes that circom emits outside its field library. */
final class WasmOpcodes {
  static final int UNREACHABLE = 0x00;
  static final int BLOCK = 0x02;
  static final int LOOP = 0x03;
  static final int IF = 0x04;
  static final int ELSE = 0x05;
  static final int END = 0x0b;
  static final int BR = 0x0c;
  static final int BR_IF = 0x0d;
  static final int RETURN = 0x0f;
  static final int CALL = 0x10;
  static final int CALL_INDIRECT = 0x11;
  static final int DROP = 0x1a;
  static final int LOCAL_GET = 0x20;
  static final int LOCAL_SET = 0x21;
  static final int LOCAL_TEE = 0x22;
  static final int I32_LOAD = 0x28;
  static final int I64_LOAD = 0x29;
  static final int I32_LOAD8_U = 0x2d;
  static final int I32_STORE = 0x36;
  static final int I64_STORE = 0x37;
  static final int I32_STORE8 = 0x3a;
  static final int I64_STORE32 = 0x3e;
  static final int MEMORY_SIZE = 0x3f;
  static final int MEMORY_GROW = 0x40;
  static final int I32_CONST = 0x41;
  static final int I64_CONST = 0x42;
  static final int I32_EQZ = 0x45;
  static final int I32_EQ = 0x46;
  static final int I32_NE = 0x47;
  static final int I32_LT_S = 0x48;
  static final int I32_LT_U = 0x49;
  static final int I32_GT_S = 0x4a;
  static final int I32_GT_U = 0x4b;
  static final int I32_LE_S = 0x4c;
  static final int I32_LE_U = 0x4d;
  static final int I32_GE_S = 0x4e;
  static final int I32_GE_U = 0x4f;
  static final int I64_EQZ = 0x50;
  static final int I64_EQ = 0x51;
  static final int I32_ADD = 0x6a;
  static final int I32_SUB = 0x6b;
  static final int I32_MUL = 0x6c;
  static final int I32_DIV_U = 0x6e;
  static final int I32_REM_U = 0x70;
  static final int I32_AND = 0x71;
  static final int I32_OR = 0x72;
  static final int I32_SHL = 0x74;
  static final int I32_SHR_U = 0x76;
  static final int I64_OR = 0x84;
  static final int I64_SHL = 0x86;
  static final int I32_WRAP_I64 = 0xa7;
  static final int I64_EXTEND_I32_U = 0xad;

  private WasmOpcodes() {}

  /** Evaluates a binary integer instruction. A 32-bit value is sign-extended to a long. */
  static long evaluate(int opcode, long left, long right) {
    int x = (int) left;
    int y = (int) right;
    return switch (opcode) {
      case I32_EQ, I64_EQ -> left == right ? 1 : 0;
      case I32_NE -> x != y ? 1 : 0;
      case I32_LT_S -> x < y ? 1 : 0;
      case I32_LT_U -> Integer.compareUnsigned(x, y) < 0 ? 1 : 0;
      case I32_GT_S -> x > y ? 1 : 0;
      case I32_GT_U -> Integer.compareUnsigned(x, y) > 0 ? 1 : 0;
      case I32_LE_S -> x <= y ? 1 : 0;
      case I32_LE_U -> Integer.compareUnsigned(x, y) <= 0 ? 1 : 0;
      case I32_GE_S -> x >= y ? 1 : 0;
      case I32_GE_U -> Integer.compareUnsigned(x, y) >= 0 ? 1 : 0;
      case I32_MUL -> (int) (left * right);
      case I32_DIV_U -> Integer.divideUnsigned(x, y);
      case I32_REM_U -> Integer.remainderUnsigned(x, y);
      case I32_AND -> left & right;
      case I32_OR, I64_OR -> left | right;
      case I32_SHL -> (int) (left << (y & 31));
      case I32_SHR_U -> x >>> y;
      case I64_SHL -> left << y;
      case I32_WRAP_I64 -> x;
      case I64_EXTEND_I32_U -> Integer.toUnsignedLong(x);
      default -> throw new UnrecognizedModuleException("unsupported opcode " + opcode);
    };
  }
}
