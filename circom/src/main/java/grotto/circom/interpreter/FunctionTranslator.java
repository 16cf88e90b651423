package grotto.circom.interpreter;

import static grotto.circom.interpreter.Instructions.ZERO_REGISTER;
import static grotto.circom.interpreter.UnrecognizedModuleException.require;

import grotto.circom.interpreter.ParsedModule.Signature;
import java.util.ArrayList;
import java.util.List;

/** Translates one WebAssembly function to register code, in a single pass. */
final class FunctionTranslator {
  private static final int EMPTY_BLOCK_TYPE = 0x40;
  private static final int I32_TYPE = 0x7f;
  private static final int MAX_LOCAL_COUNT = 1 << 12;

  /** An open block, loop or if. Unresolved jumps are linked as {@link CodeBuffer} describes. */
  private static final class Label {
    boolean hasResult;
    int stackHeight;
    int loopStart = -1;
    int jumpsToEnd;
    int jumpToElse;
  }

  private final ParsedModule module;
  private final Signature signature;
  private final WasmReader in;
  private final CodeBuffer code = new CodeBuffer();
  private final OperandStack stack;
  private final List<Label> labels = new ArrayList<>();
  private int localCount;

  private FunctionTranslator(ParsedModule module, int functionIndex) {
    this.module = module;
    signature = module.signatures.get(functionIndex);
    in = module.bodies.get(functionIndex - module.imports.size());
    require(signature.resultCount() <= 1, "result count");
    localCount = signature.parameterCount();
    for (int group = in.readLength(); group > 0; group--) {
      localCount += Math.min(in.readUnsigned(), MAX_LOCAL_COUNT);
      require(localCount < MAX_LOCAL_COUNT, "local count");
      in.readByte();
    }
    stack = new OperandStack(code, 1 + localCount);
  }

  static RegisterFunction translate(ParsedModule module, int functionIndex) {
    FunctionTranslator translator = new FunctionTranslator(module, functionIndex);
    while (translator.in.hasRemaining()) {
      translator.translateInstruction();
    }
    return new RegisterFunction(translator.code.toArray(), translator.stack.registerCount());
  }

  private void translateInstruction() {
    int opcode = in.readByte();
    switch (opcode) {
      case WasmOpcodes.I32_CONST -> stack.push(ZERO_REGISTER, (int) in.readSigned());
      case WasmOpcodes.LOCAL_GET -> stack.push(readLocal(), 0);
      case WasmOpcodes.I32_ADD -> stack.add(1);
      case WasmOpcodes.I32_SUB -> stack.add(-1);
      case WasmOpcodes.I32_MUL -> {
        if (!stack.tryMultiply()) {
          translateArithmetic(opcode, 2);
        }
      }
      case WasmOpcodes.CALL -> translateCall(in.readUnsigned());
      default -> translateOther(opcode);
    }
  }

  private void translateOther(int opcode) {
    switch (opcode) {
      case WasmOpcodes.BLOCK, WasmOpcodes.LOOP, WasmOpcodes.IF -> openLabel(opcode);
      case WasmOpcodes.ELSE -> translateElse();
      case WasmOpcodes.END -> translateEnd();
      case WasmOpcodes.BR, WasmOpcodes.BR_IF -> translateBranch(opcode);
      case WasmOpcodes.RETURN -> translateReturn();
      case WasmOpcodes.UNREACHABLE -> code.emit(Instructions.TRAP);
      case WasmOpcodes.CALL_INDIRECT -> {
        Signature callee = module.types.get(in.readUnsigned());
        require(in.readUnsigned() == 0, "table");
        emitCall(Instructions.CALL_INDIRECT, stack.reduceToRegister(0), callee, 1);
      }
      case WasmOpcodes.DROP -> stack.pop(1);
      case WasmOpcodes.LOCAL_SET -> stack.popIntoLocal(readLocal());
      case WasmOpcodes.LOCAL_TEE -> {
        int local = readLocal();
        stack.popIntoLocal(local);
        stack.push(local, 0);
      }
      case WasmOpcodes.I32_LOAD, WasmOpcodes.I64_LOAD, WasmOpcodes.I32_LOAD8_U ->
          translateLoad(opcode);
      case WasmOpcodes.I32_STORE, WasmOpcodes.I64_STORE, WasmOpcodes.I32_STORE8 ->
          translateStore(opcode);
      case WasmOpcodes.MEMORY_SIZE, WasmOpcodes.MEMORY_GROW -> {
        require(in.readUnsigned() == 0, "memory");
        if (opcode == WasmOpcodes.MEMORY_SIZE) {
          stack.push(ZERO_REGISTER, 0);
        }
        emitUnary(Instructions.MEMORY_GROW);
      }
      case WasmOpcodes.I64_CONST -> {
        long value = in.readSigned();
        code.emit(Instructions.CONSTANT).add(stack.pushTemporary());
        code.add((int) value).add((int) (value >> Integer.SIZE));
      }
      case WasmOpcodes.I32_EQZ, WasmOpcodes.I64_EQZ -> {
        if (stack.isTopResultOf(Instructions.IS_TRUE)) {
          code.setLast(0, Instructions.IS_FALSE);
        } else {
          emitUnary(Instructions.IS_ZERO);
        }
      }
      case WasmOpcodes.I32_SHL -> {
        if (stack.getRegister(0) == ZERO_REGISTER) {
          int factor = 1 << stack.getConstant(0);
          stack.pop(1);
          stack.push(ZERO_REGISTER, factor);
          stack.tryMultiply();
        } else {
          translateArithmetic(opcode, 2);
        }
      }
      case WasmOpcodes.I32_WRAP_I64, WasmOpcodes.I64_EXTEND_I32_U -> translateArithmetic(opcode, 1);
      default -> translateArithmetic(opcode, 2);
    }
  }

  private int readLocal() {
    int index = in.readUnsigned();
    require(index < localCount, "local");
    return 1 + index;
  }

  private void emitUnary(int instruction) {
    int operand = stack.reduceToRegister(0);
    stack.pop(1);
    code.emit(instruction).add(stack.pushTemporary()).add(operand);
  }

  private void translateArithmetic(int opcode, int operandCount) {
    // Throws now, rather than at run time, if the opcode is unsupported.
    long _ = WasmOpcodes.evaluate(opcode, 1, 1);
    int left = stack.reduceToRegister(operandCount - 1);
    int right = stack.reduceToRegister(0);
    stack.pop(operandCount);
    code.emit(Instructions.BINARY).add(stack.pushTemporary()).add(left).add(right).add(opcode);
  }

  private int readMemoryOffset() {
    in.readUnsigned(); // The alignment is only a hint.
    return in.readUnsigned();
  }

  private void translateLoad(int opcode) {
    boolean isWord = opcode == WasmOpcodes.I32_LOAD;
    emitRead(isWord ? Instructions.LOAD_32 : Instructions.LOAD_OTHER, readMemoryOffset());
    if (!isWord) {
      code.add(opcode);
    }
  }

  /** Starts an instruction that replaces an address on the stack by its result. */
  private void emitRead(int instruction, int offset) {
    stack.reduceToAddresses(1);
    int base = stack.getRegister(0);
    int constant = stack.getConstant(0) + offset;
    stack.pop(1);
    code.emit(instruction).add(stack.pushTemporary()).add(base).add(constant);
  }

  private void translateStore(int opcode) {
    boolean isWord = opcode == WasmOpcodes.I32_STORE;
    stack.reduceToAddresses(2);
    int value = isWord ? stack.getRegister(0) : stack.reduceToRegister(0);
    code.emit(isWord ? Instructions.STORE_32 : Instructions.STORE_OTHER);
    code.add(stack.getRegister(1)).add(stack.getConstant(1) + readMemoryOffset());
    code.add(value).add(isWord ? stack.getConstant(0) : opcode);
    stack.pop(2);
  }

  private void openLabel(int opcode) {
    int type = in.readByte();
    require(
        type == EMPTY_BLOCK_TYPE || (type == I32_TYPE && opcode == WasmOpcodes.IF), "block type");
    Label label = new Label();
    label.hasResult = type == I32_TYPE;
    if (opcode == WasmOpcodes.IF) {
      stack.detachFromLocals(1);
      label.jumpToElse = emitConditionalJump(false, 0);
    } else {
      stack.detachFromLocals(0);
    }
    if (opcode == WasmOpcodes.LOOP) {
      label.loopStart = code.markJumpTarget();
    }
    if (label.hasResult) {
      stack.pushTemporary();
    }
    label.stackHeight = stack.height();
    labels.add(label);
  }

  private void translateElse() {
    Label label = labels.getLast();
    closeBlockBody(label);
    label.jumpsToEnd = code.emit(Instructions.JUMP).add(label.jumpsToEnd).getLastOperandOffset();
    code.resolveJumps(label.jumpToElse);
    label.jumpToElse = 0;
  }

  private void translateEnd() {
    if (labels.isEmpty()) {
      // After a final 'return' the stack may be empty even though the function has a result.
      if (stack.height() < signature.resultCount()) {
        code.emit(Instructions.TRAP);
      } else {
        translateReturn();
      }
      return;
    }
    Label label = labels.removeLast();
    closeBlockBody(label);
    code.resolveJumps(label.jumpToElse);
    code.resolveJumps(label.jumpsToEnd);
  }

  /** Restores the stack at the end of a block, or of one arm of an {@code if}. */
  private void closeBlockBody(Label label) {
    if (label.hasResult && stack.height() == label.stackHeight + 1) {
      stack.popIntoResult();
    }
    stack.pop(stack.height() - label.stackHeight);
  }

  private void translateBranch(int opcode) {
    Label label = labels.get(labels.size() - 1 - in.readUnsigned());
    require(!label.hasResult, "branch with a result");
    if (label.loopStart >= 0) {
      require(opcode == WasmOpcodes.BR, "conditional back edge");
      if (labels.size() > 1 && labels.get(labels.size() - 2).jumpsToEnd == label.loopStart + 1) {
        CopyOptimizer.collapseCopyLoop(code, label.loopStart);
      }
      code.emit(Instructions.JUMP_BACK).add(label.loopStart);
    } else if (opcode == WasmOpcodes.BR) {
      label.jumpsToEnd = code.emit(Instructions.JUMP).add(label.jumpsToEnd).getLastOperandOffset();
    } else {
      label.jumpsToEnd = emitConditionalJump(true, label.jumpsToEnd);
    }
  }

  /** Pops a condition and jumps if it equals {@code expected}. Returns the jump's link. */
  private int emitConditionalJump(boolean expected, int previousJump) {
    // A test and the jump that replaces it have the same operands after the first.
    if (stack.isTopResultOf(Instructions.IS_TRUE) || stack.isTopResultOf(Instructions.IS_FALSE)) {
      boolean whenTrue = expected == (code.getLastOpcode() == Instructions.IS_TRUE);
      code.setLast(0, whenTrue ? Instructions.JUMP_IF_TRUE : Instructions.JUMP_IF_FALSE);
    } else if (stack.isTopResultOf(Instructions.IS_ZERO)) {
      code.setLast(0, expected ? Instructions.JUMP_IF_ZERO : Instructions.JUMP_IF_NOT_ZERO);
    } else {
      int condition = stack.reduceToRegister(0);
      code.emit(expected ? Instructions.JUMP_IF_NOT_ZERO : Instructions.JUMP_IF_ZERO);
      code.add(0).add(condition);
    }
    code.setLast(1, previousJump);
    stack.pop(1);
    return code.getLastOperandOffset();
  }

  private void translateReturn() {
    int result = signature.resultCount() == 0 ? ZERO_REGISTER : stack.reduceToRegister(0);
    code.emit(Instructions.RETURN).add(result);
    stack.pop(signature.resultCount());
  }

  private void translateCall(int functionIndex) {
    Signature callee = module.signatures.get(functionIndex);
    int libraryIndex = functionIndex - module.imports.size();
    if (libraryIndex < 0) {
      int argument = callee.parameterCount() == 0 ? ZERO_REGISTER : stack.reduceToRegister(0);
      code.emit(Instructions.CALL_HOST).add(functionIndex).add(argument);
      stack.pop(callee.parameterCount());
    } else if (libraryIndex < FieldLibrary.FUNCTION_COUNT) {
      translateLibraryCall(FieldLibrary.findInstruction(libraryIndex), callee.parameterCount());
    } else {
      emitCall(Instructions.CALL, functionIndex, callee, 0);
    }
  }

  /** Emits a call whose arguments lie under {@code extraCount} other entries on the stack. */
  private void emitCall(int instruction, int target, Signature callee, int extraCount) {
    int count = callee.parameterCount();
    int[] arguments = new int[count];
    for (int i = 0; i < count; i++) {
      arguments[i] = stack.reduceToRegister(extraCount + count - 1 - i);
    }
    stack.pop(count + extraCount);
    code.emit(instruction).add(stack.pushTemporary()).add(target).add(count);
    for (int argument : arguments) {
      code.add(argument);
    }
    stack.pop(1 - callee.resultCount());
  }

  private void translateLibraryCall(int instruction, int argumentCount) {
    if (instruction == Instructions.IS_TRUE || instruction == Instructions.TO_INT) {
      emitRead(instruction, 0);
      if (instruction == Instructions.TO_INT) {
        code.add(1).add(ZERO_REGISTER).add(0);
      }
      return;
    }
    stack.reduceToAddresses(argumentCount);
    if (instruction == Instructions.COPY && CopyOptimizer.tryExtendLastCopy(code, stack)) {
      stack.pop(argumentCount);
      return;
    }
    code.emit(instruction);
    if (instruction == Instructions.ARE_EQUAL) {
      code.add(0);
    }
    for (int depth = argumentCount - 1; depth >= 0; depth--) {
      code.add(stack.getRegister(depth)).add(stack.getConstant(depth));
    }
    if (instruction >= Instructions.NEGATE) {
      code.add(stack.getRegister(0)).add(stack.getConstant(0));
    }
    stack.pop(argumentCount);
    if (instruction == Instructions.ARE_EQUAL) {
      code.setLast(1, stack.pushTemporary());
    }
  }
}
