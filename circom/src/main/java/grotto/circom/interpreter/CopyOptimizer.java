package grotto.circom.interpreter;

import static grotto.circom.interpreter.Instructions.COPY;
import static grotto.circom.interpreter.Instructions.COPY_ARRAY;
import static grotto.circom.interpreter.Instructions.JUMP_IF_ZERO;
import static grotto.circom.interpreter.Instructions.LINEAR;
import static grotto.circom.interpreter.Instructions.MOVE;
import static grotto.circom.interpreter.Instructions.ZERO_REGISTER;

import com.google.common.primitives.Ints;
import java.util.Arrays;

/** Replaces the two ways in which circom copies an array, element by element, with bulk copies. */
final class CopyOptimizer {
  private static final int EXIT_LENGTH = 3;
  private static final int LOOP_LENGTH = 29;

  private CopyOptimizer() {}

  /**
   * Merges the copy whose addresses are on the stack into the previous one, if both are the next
   * elements. Filling constant arrays in this way is most of the code of Poseidon.
   */
  static boolean tryExtendLastCopy(CodeBuffer code, OperandStack stack) {
    boolean isSingle = code.getLastOpcode() == COPY;
    if (!isSingle && (code.getLastOpcode() != COPY_ARRAY || code.getLast(5) != ZERO_REGISTER)) {
      return false;
    }
    int count = isSingle ? 1 : code.getLast(6);
    int offset = count * Elements.BYTES;
    if (code.getLast(1) != stack.getRegister(1)
        || code.getLast(2) + offset != stack.getConstant(1)
        || code.getLast(3) != stack.getRegister(0)
        || code.getLast(4) + offset != stack.getConstant(0)) {
      return false;
    }
    if (isSingle) {
      code.add(ZERO_REGISTER).add(0).setLast(0, COPY_ARRAY);
    }
    code.setLast(6, count + 1);
    return true;
  }

  /**
   * If the loop from {@code loopStart} on, whose first instruction leaves it, copies one element
   * per iteration until a counter is zero, makes its first iteration do the work of all.
   */
  static void collapseCopyLoop(CodeBuffer code, int loopStart) {
    int[] loop = code.getTail(loopStart, LOOP_LENGTH);
    int counter = loop[2];
    int destination = loop[4];
    int source = loop[6];
    int[] expected =
        Ints.concat(
            new int[] {JUMP_IF_ZERO, loop[1], counter},
            new int[] {COPY, destination, 0, source, 0},
            createIncrement(counter, -1),
            createIncrement(destination, Elements.BYTES),
            createIncrement(source, Elements.BYTES));
    if (!Arrays.equals(loop, expected)
        || counter == destination
        || counter == source
        || destination == source) {
      return;
    }
    code.truncate(loopStart + EXIT_LENGTH);
    code.emit(COPY_ARRAY).add(destination).add(0).add(source).add(0).add(counter).add(0);
    for (int pointer : new int[] {destination, source}) {
      code.emit(LINEAR).add(pointer).add(pointer).add(1).add(counter).add(Elements.BYTES).add(0);
    }
    code.emit(MOVE).add(counter).add(ZERO_REGISTER);
  }

  private static int[] createIncrement(int register, int step) {
    return new int[] {LINEAR, register, register, 1, ZERO_REGISTER, 0, step};
  }
}
