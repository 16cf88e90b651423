package grotto.circom.interpreter;

/**
 * The opcodes of the register code, each with the operands that follow it. An address is two
 * operands, a register and a constant, whose sum it is. Register 0 is always zero.
 *
 * <p>Frequent opcodes have low numbers, because C1 compiles a switch to comparisons in that order.
 */
final class Instructions {
  static final int ZERO_REGISTER = 0;

  // Frequent instructions.
  static final int TO_INT = 0; // dst, element's address, factor, y, y's factor
  static final int COPY = 1; // addresses of the destination and source elements
  static final int LOAD_32 = 2; // dst, address
  static final int LINEAR = 3; // dst, x, x's factor, y, y's factor, constant
  static final int JUMP_IF_FALSE = 4; // target, address of an element
  static final int JUMP_BACK = 5; // target; also polls for cancellation
  static final int STORE_32 = 6; // address, src, constant to add
  static final int JUMP_IF_NOT_ZERO = 7; // target, x
  static final int JUMP_IF_TRUE = 8; // target, address of an element
  static final int RETURN = 9; // src
  static final int MOVE = 10; // dst, src
  static final int JUMP_IF_ZERO = 11; // target, x
  static final int JUMP = 12; // target

  // Calls and infrequent instructions.
  static final int COPY_ARRAY = 13; // as COPY, then the count as a register and a constant
  static final int BINARY = 14; // dst, x, y, WebAssembly opcode
  static final int TO_LONG_NORMAL = 15; // address
  static final int CALL = 16; // dst, function index, argument count, arguments
  static final int CALL_INDIRECT = 17; // dst, table index, argument count, arguments
  static final int CONSTANT = 18; // dst, low word, high word
  static final int IS_ZERO = 19; // dst, x
  static final int LOAD_OTHER = 20; // dst, address, WebAssembly opcode
  static final int STORE_OTHER = 21; // address, src, WebAssembly opcode
  static final int MEMORY_GROW = 22; // dst, page count; 0 pages reads the size
  static final int CALL_HOST = 23; // import index, argument
  static final int TRAP = 24; // no operands
  static final int IS_FALSE = 25; // dst, address
  static final int IS_TRUE = 26; // dst, address
  static final int ARE_EQUAL = 27; // dst, two addresses
  static final int COPY_LIMBS = 28; // source and destination addresses of 32 bytes
  static final int ZERO_LIMBS = 29; // address of 32 bytes

  // Field operators, which take the addresses of the result and of two operands.
  static final int ADD = 30;
  static final int SUBTRACT = 31;
  static final int MULTIPLY = 32;
  static final int LESS = 33;
  static final int SHIFT_RIGHT = 34;
  static final int AND = 35;
  static final int EQUAL = 36;
  static final int NOT_EQUAL = 37;
  static final int GREATER = 38;
  static final int GREATER_OR_EQUAL = 39;
  static final int LESS_OR_EQUAL = 40;
  static final int DIVIDE = 41;
  static final int QUOTIENT = 42;
  static final int REMAINDER = 43;
  static final int POWER = 44;
  static final int SHIFT_LEFT = 45;
  static final int OR = 46;
  static final int XOR = 47;
  static final int LOGICAL_AND = 48;
  static final int LOGICAL_OR = 49;

  // Unary field operators, whose operand is given twice.
  static final int NEGATE = 50;
  static final int NOT = 51;
  static final int LOGICAL_NOT = 52;

  private Instructions() {}
}
