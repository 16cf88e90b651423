package grotto.circom.interpreter;

import static grotto.circom.interpreter.Instructions.ZERO_REGISTER;
import static grotto.circom.interpreter.UnrecognizedModuleException.require;

/**
 * WebAssembly's operand stack during translation. An entry is the expression {@code register *
 * factor + constant}, so most address arithmetic needs no instruction. A depth counts from the top.
 */
final class OperandStack {
  private static final int CAPACITY = 1024;

  private final CodeBuffer code;
  private final int firstTemporary;
  private final int[] registers = new int[CAPACITY];
  private final int[] factors = new int[CAPACITY];
  private final int[] constants = new int[CAPACITY];
  private int height;
  private int nextTemporary;
  private int registerCount;

  OperandStack(CodeBuffer code, int firstTemporary) {
    this.code = code;
    this.firstTemporary = firstTemporary;
    nextTemporary = firstTemporary;
    registerCount = firstTemporary;
  }

  int height() {
    return height;
  }

  int registerCount() {
    return registerCount;
  }

  int getRegister(int depth) {
    return registers[height - 1 - depth];
  }

  int getConstant(int depth) {
    return constants[height - 1 - depth];
  }

  void push(int register, int constant) {
    registers[height] = register;
    factors[height] = 1;
    constants[height++] = constant;
  }

  /** Pushes and returns a new temporary register, for the result of the next instruction. */
  int pushTemporary() {
    int register = allocateTemporary();
    push(register, 0);
    return register;
  }

  void pop(int count) {
    require(count >= 0 && count <= height, "stack underflow");
    height -= count;
    if (height == 0) {
      nextTemporary = firstTemporary;
    }
  }

  /** Returns whether the top entry is exactly the result of the last instruction. */
  boolean isTopResultOf(int opcode) {
    return isResultOf(opcode, 0) && factors[height - 1] == 1 && getConstant(0) == 0;
  }

  /** Makes the factor of each of the top {@code count} entries 1. */
  void reduceToAddresses(int count) {
    for (int index = height - count; index < height; index++) {
      if (factors[index] != 1) {
        evaluate(index);
      }
    }
  }

  /** Makes an entry a plain register, which it returns. */
  int reduceToRegister(int depth) {
    int index = height - 1 - depth;
    if (factors[index] != 1 || constants[index] != 0) {
      evaluate(index);
    }
    return registers[index];
  }

  /** Evaluates the entries under the top {@code count}, before a block can change a local. */
  void detachFromLocals(int count) {
    for (int index = 0; index < height - count; index++) {
      if (registers[index] != ZERO_REGISTER && registers[index] < firstTemporary) {
        evaluate(index);
      }
    }
  }

  /** Pops the top entry into a local. */
  void popIntoLocal(int local) {
    for (int index = 0; index < height - 1; index++) {
      if (registers[index] == local) {
        evaluate(index);
      }
    }
    if (isTopResultOf(Instructions.LOAD_32)
        || isTopResultOf(Instructions.TO_INT)
        || isTopResultOf(Instructions.CALL)) {
      code.setLast(1, local);
    } else {
      emitEvaluation(height - 1, local);
    }
    pop(1);
  }

  /** Pops the top entry into the temporary under it, which holds the result of an {@code if}. */
  void popIntoResult() {
    emitEvaluation(height - 1, getRegister(1));
    pop(1);
  }

  /** Replaces the top two entries by {@code second + sign * top}. */
  void add(int sign) {
    int left = height - 2;
    int right = height - 1;
    factors[right] *= sign;
    int constant = constants[left] + sign * constants[right];
    if (registers[left] == ZERO_REGISTER) {
      registers[left] = registers[right];
      factors[left] = factors[right];
    } else if (registers[right] != ZERO_REGISTER) {
      registers[left] = emitSum(left, right);
      factors[left] = 1;
    }
    constants[left] = constant;
    height--;
  }

  /** Replaces the top two entries by their product, if either is constant. */
  boolean tryMultiply() {
    int left = height - 2;
    int variable = registers[left] == ZERO_REGISTER ? left + 1 : left;
    int constant = 2 * left + 1 - variable;
    if (registers[constant] != ZERO_REGISTER) {
      return false;
    }
    int factor = constants[constant];
    registers[left] = registers[variable];
    factors[left] = factors[variable] * factor;
    constants[left] = constants[variable] * factor;
    height--;
    return true;
  }

  private int emitSum(int left, int right) {
    // An array element's address is an index, read from a field element, scaled, plus a base.
    for (int depth = 0; depth < 2; depth++) {
      if (isResultOf(Instructions.TO_INT, depth) && code.getLast(5) == ZERO_REGISTER) {
        int index = depth == 0 ? right : left;
        int other = left + right - index;
        code.setLast(4, factors[index]);
        code.setLast(5, registers[other]);
        code.setLast(6, factors[other]);
        return registers[index];
      }
    }
    int sum = allocateTemporary();
    code.emit(Instructions.LINEAR).add(sum).add(registers[left]).add(factors[left]);
    code.add(registers[right]).add(factors[right]).add(0);
    return sum;
  }

  private boolean isResultOf(int opcode, int depth) {
    return code.getLastOpcode() == opcode
        && code.getLast(1) == getRegister(depth)
        && getRegister(depth) >= firstTemporary;
  }

  private void evaluate(int index) {
    int register = allocateTemporary();
    emitEvaluation(index, register);
    registers[index] = register;
    factors[index] = 1;
    constants[index] = 0;
  }

  private void emitEvaluation(int index, int destination) {
    if (factors[index] == 1 && constants[index] == 0) {
      code.emit(Instructions.MOVE).add(destination).add(registers[index]);
    } else {
      code.emit(Instructions.LINEAR).add(destination).add(registers[index]).add(factors[index]);
      code.add(ZERO_REGISTER).add(0).add(constants[index]);
    }
  }

  /** A temporary is read once, and is reused only after the stack empties. */
  private int allocateTemporary() {
    registerCount = Math.max(registerCount, nextTemporary + 1);
    return nextTemporary++;
  }
}
