package grotto.circom.interpreter;

import static grotto.circom.interpreter.Elements.SHORT;
import static grotto.circom.interpreter.Elements.TAG;

import grotto.circom.wasm.HostFunctions;
import grotto.circom.wasm.WasmException;
import grotto.circom.wasm.WasmException.Kind;
import grotto.circom.wasm.WasmInstance;
import grotto.circom.wasm.WordMemory;

/** One instance of an {@link InterpretedModule}. The array's bounds are the memory's sandbox. */
final class Interpreter implements WasmInstance {
  /** Calls and loop iterations between two polls. */
  private static final int POLL_INTERVAL = 1 << 12;

  private final InterpretedModule module;
  private final WordMemory memory;
  private final HostFunctions host;
  private final Runnable poll;
  private int stepsUntilPoll = POLL_INTERVAL;

  Interpreter(InterpretedModule module, WordMemory memory, HostFunctions host, Runnable poll) {
    this.module = module;
    this.memory = memory;
    this.host = host;
    this.poll = poll;
  }

  @Override
  public Export getExport(String name) {
    Integer index = module.exports.get(name);
    if (index == null) {
      throw new WasmException(Kind.OTHER, "it does not export " + name);
    }
    RegisterFunction function = module.functions[index];
    return arguments -> {
      long[] registers = new long[function.registerCount];
      for (int i = 0; i < arguments.length; i++) {
        registers[1 + i] = arguments[i];
      }
      return (int) run(function.code, registers);
    };
  }

  @Override
  public int[] getMemory() {
    return memory.words();
  }

  /**
   * The dispatch loop. The cases for short elements are written out, since a one-shot command runs
   * in C1's code, and C1 inlines little.
   */
  private long run(int[] code, long[] registers) {
    FieldOperators field = module.operators;
    int[] words = memory.words();
    int pc = 0;
    while (true) {
      int opcode = code[pc];
      if (opcode >= Instructions.ADD) {
        int result = ((int) registers[code[pc + 1]] + code[pc + 2]) >>> 2;
        int a = ((int) registers[code[pc + 3]] + code[pc + 4]) >>> 2;
        int b = ((int) registers[code[pc + 5]] + code[pc + 6]) >>> 2;
        pc += 7;
        if ((words[a + TAG] | words[b + TAG]) >= 0) {
          long x = words[a];
          long y = words[b];
          long value =
              switch (opcode) {
                case Instructions.ADD -> x + y;
                case Instructions.SUBTRACT -> x - y;
                case Instructions.MULTIPLY -> x * y;
                case Instructions.LESS -> x < y ? 1 : 0;
                default -> FieldOperators.tryApplyToShorts(opcode, x, y);
              };
          if (value == (int) value) {
            words[result] = (int) value;
            words[result + TAG] = SHORT;
            continue;
          }
        }
        field.apply(opcode, words, result, a, b);
        continue;
      }
      switch (opcode) {
        case Instructions.TO_INT -> {
          int a = ((int) registers[code[pc + 2]] + code[pc + 3]) >>> 2;
          int value = words[a + TAG] >= 0 ? words[a] : field.toInt(words, a);
          int sum = value * code[pc + 4] + (int) registers[code[pc + 5]] * code[pc + 6];
          registers[code[pc + 1]] = sum;
          pc += 7;
        }
        case Instructions.COPY -> {
          int destination = ((int) registers[code[pc + 1]] + code[pc + 2]) >>> 2;
          int source = ((int) registers[code[pc + 3]] + code[pc + 4]) >>> 2;
          if (words[source + TAG] >= 0) {
            words[destination] = words[source];
            words[destination + TAG] = SHORT;
          } else {
            System.arraycopy(words, source, words, destination, Elements.WORDS);
          }
          pc += 5;
        }
        case Instructions.LOAD_32 -> {
          int address = (int) registers[code[pc + 2]] + code[pc + 3];
          registers[code[pc + 1]] =
              (address & 3) == 0 ? words[address >>> 2] : memory.readInt(address);
          pc += 4;
        }
        case Instructions.LINEAR -> {
          int sum =
              (int) registers[code[pc + 2]] * code[pc + 3]
                  + (int) registers[code[pc + 4]] * code[pc + 5]
                  + code[pc + 6];
          registers[code[pc + 1]] = sum;
          pc += 7;
        }
        case Instructions.JUMP_IF_FALSE, Instructions.JUMP_IF_TRUE -> {
          int a = ((int) registers[code[pc + 2]] + code[pc + 3]) >>> 2;
          boolean isZero = words[a + TAG] >= 0 ? words[a] == 0 : Elements.isZero(words, a);
          pc = isZero == (opcode == Instructions.JUMP_IF_FALSE) ? code[pc + 1] : pc + 4;
        }
        case Instructions.JUMP_BACK -> {
          countStep();
          pc = code[pc + 1];
        }
        case Instructions.STORE_32 -> {
          memory.writeI32(
              readAddress(registers, code, pc + 1), readAddress(registers, code, pc + 3));
          pc += 5;
        }
        case Instructions.JUMP_IF_NOT_ZERO ->
            pc = registers[code[pc + 2]] != 0 ? code[pc + 1] : pc + 3;
        case Instructions.RETURN -> {
          return registers[code[pc + 1]];
        }
        case Instructions.MOVE -> {
          registers[code[pc + 1]] = registers[code[pc + 2]];
          pc += 3;
        }
        case Instructions.JUMP_IF_ZERO -> pc = registers[code[pc + 2]] == 0 ? code[pc + 1] : pc + 3;
        case Instructions.JUMP -> pc = code[pc + 1];
        default -> {
          pc += executeOther(code, pc, registers);
          words = memory.words();
        }
      }
    }
  }

  /** Executes a call or an infrequent instruction, and returns its length. */
  private int executeOther(int[] code, int pc, long[] registers) {
    int[] words = memory.words();
    int opcode = code[pc];
    return switch (opcode) {
      case Instructions.CALL, Instructions.CALL_INDIRECT -> {
        RegisterFunction callee =
            opcode == Instructions.CALL
                ? module.functions[code[pc + 2]]
                : module.table[(int) registers[code[pc + 2]]];
        long[] frame = new long[callee.registerCount];
        int argumentCount = code[pc + 3];
        for (int i = 0; i < argumentCount; i++) {
          frame[1 + i] = registers[code[pc + 4 + i]];
        }
        countStep();
        registers[code[pc + 1]] = run(callee.code, frame);
        yield 4 + argumentCount;
      }
      case Instructions.CALL_HOST -> {
        host.call(module.imports.get(code[pc + 1]), (int) registers[code[pc + 2]]);
        yield 3;
      }
      case Instructions.CONSTANT -> {
        registers[code[pc + 1]] = Limbs.getLong(code, pc + 2);
        yield 4;
      }
      case Instructions.BINARY -> {
        registers[code[pc + 1]] =
            WasmOpcodes.evaluate(code[pc + 4], registers[code[pc + 2]], registers[code[pc + 3]]);
        yield 5;
      }
      case Instructions.IS_ZERO -> {
        registers[code[pc + 1]] = registers[code[pc + 2]] == 0 ? 1 : 0;
        yield 3;
      }
      case Instructions.LOAD_OTHER -> {
        int address = readAddress(registers, code, pc + 2);
        registers[code[pc + 1]] =
            code[pc + 4] == WasmOpcodes.I64_LOAD
                ? memory.readLong(address)
                : Byte.toUnsignedInt(memory.read(address));
        yield 5;
      }
      case Instructions.STORE_OTHER -> {
        if (code[pc + 4] == WasmOpcodes.I64_STORE) {
          memory.writeLong(readAddress(registers, code, pc + 1), registers[code[pc + 3]]);
        } else {
          memory.writeByte(readAddress(registers, code, pc + 1), (byte) registers[code[pc + 3]]);
        }
        yield 5;
      }
      case Instructions.MEMORY_GROW -> {
        registers[code[pc + 1]] = memory.grow((int) registers[code[pc + 2]]);
        yield 3;
      }
      case Instructions.IS_FALSE, Instructions.IS_TRUE -> {
        boolean isZero = Elements.isZero(words, readIndex(registers, code, pc + 2));
        registers[code[pc + 1]] = isZero == (opcode == Instructions.IS_FALSE) ? 1 : 0;
        yield 4;
      }
      case Instructions.ARE_EQUAL -> {
        int left = readIndex(registers, code, pc + 2);
        int right = readIndex(registers, code, pc + 4);
        registers[code[pc + 1]] = module.operators.areEqual(words, left, right) ? 1 : 0;
        yield 6;
      }
      case Instructions.COPY_ARRAY -> {
        int count = readAddress(registers, code, pc + 5);
        Elements.copyArray(
            words, readIndex(registers, code, pc + 1), readIndex(registers, code, pc + 3), count);
        yield 7;
      }
      case Instructions.TO_LONG_NORMAL -> {
        module.operators.toLongNormal(words, readIndex(registers, code, pc + 1));
        yield 3;
      }
      case Instructions.COPY_LIMBS -> {
        Limbs.copy(words, readIndex(registers, code, pc + 3), readIndex(registers, code, pc + 1));
        yield 5;
      }
      case Instructions.ZERO_LIMBS -> {
        Limbs.set(words, readIndex(registers, code, pc + 1), 0);
        yield 3;
      }
      default -> throw new WasmException(Kind.OTHER, "unreachable code was executed");
    };
  }

  private void countStep() {
    if (--stepsUntilPoll < 0) {
      stepsUntilPoll = POLL_INTERVAL;
      poll.run();
    }
  }

  /** Returns a register plus a constant. */
  private static int readAddress(long[] registers, int[] code, int operand) {
    return (int) registers[code[operand]] + code[operand + 1];
  }

  /** Returns the index of the word at an address. */
  private static int readIndex(long[] registers, int[] code, int operand) {
    return ((int) registers[code[operand]] + code[operand + 1]) >>> 2;
  }
}
