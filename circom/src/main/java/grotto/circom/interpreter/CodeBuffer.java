package grotto.circom.interpreter;

import java.util.Arrays;

/** Register code under construction, whose last instruction can still be rewritten. */
final class CodeBuffer {
  private static final int NONE = -1;
  private static final int MAX_INSTRUCTION_LENGTH = 64;

  private int[] code = new int[4 * MAX_INSTRUCTION_LENGTH];
  private int size;
  private int lastInstruction = NONE;

  /** Starts an instruction, which {@link #add} continues. */
  CodeBuffer emit(int opcode) {
    if (size + MAX_INSTRUCTION_LENGTH > code.length) {
      code = Arrays.copyOf(code, 2 * code.length);
    }
    lastInstruction = size;
    return add(opcode);
  }

  CodeBuffer add(int operand) {
    code[size++] = operand;
    return this;
  }

  /** Returns the opcode of the last instruction, or -1 if a jump target follows it. */
  int getLastOpcode() {
    return lastInstruction == NONE ? NONE : code[lastInstruction];
  }

  /** Returns a word of the last instruction, whose opcode has index 0. */
  int getLast(int index) {
    return code[lastInstruction + index];
  }

  void setLast(int index, int value) {
    code[lastInstruction + index] = value;
  }

  /** Returns the offset of the last instruction's first operand. */
  int getLastOperandOffset() {
    return lastInstruction + 1;
  }

  /** Returns the offset of the next instruction, which may not be merged with its predecessor. */
  int markJumpTarget() {
    lastInstruction = NONE;
    return size;
  }

  /**
   * Directs forward jumps to the next instruction. Until then each holds the offset of the previous
   * one's target operand, and the first holds 0.
   */
  void resolveJumps(int lastJump) {
    int target = markJumpTarget();
    for (int jump = lastJump; jump != 0; ) {
      int previous = code[jump];
      code[jump] = target;
      jump = previous;
    }
  }

  /**
   * Returns a copy of the code from {@code offset} on, or zeros unless it has {@code length} words.
   */
  int[] getTail(int offset, int length) {
    return size - offset == length ? Arrays.copyOfRange(code, offset, size) : new int[length];
  }

  /** Discards the code from {@code offset} on. */
  void truncate(int offset) {
    size = offset;
    lastInstruction = NONE;
  }

  int[] toArray() {
    return Arrays.copyOf(code, size);
  }
}
