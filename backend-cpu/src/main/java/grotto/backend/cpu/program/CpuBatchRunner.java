package grotto.backend.cpu.program;

import grotto.api.batch.BatchRunner;
import grotto.api.batch.FieldProgram;
import grotto.api.field.Element;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.host.ObjectPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs a program with one set of arguments in each vector lane. */
public final class CpuBatchRunner implements BatchRunner {
  /** Only the narrower of the two radixes has enough column headroom for a long sum. */
  private static final int MAX_FIELD_BITS = 255;

  /** Creates the service. */
  public CpuBatchRunner() {}

  @Override
  public Optional<Prepared> prepare(FieldProgram program) {
    boolean isFaster =
        KernelMode.hasVectorModule()
            && KernelMode.detect() == KernelMode.ADAPTIVE
            && program.field().bitLength() <= MAX_FIELD_BITS;
    return isFaster ? Optional.of(prepare(program, KernelMode.ADAPTIVE)) : Optional.empty();
  }

  static Prepared prepare(FieldProgram program, KernelMode mode) {
    ProgramInterpreter.Code code =
        new ProgramInterpreter.Code(program, Arithmetic.of(program.field(), mode));
    ObjectPool<ProgramInterpreter> interpreters =
        new ObjectPool<>(() -> new ProgramInterpreter(code));
    return (arguments, traced) -> {
      List<FieldProgram.Result> results = new ArrayList<>(arguments.size());
      for (int from = 0; from < arguments.size(); from += Batches.LANES) {
        List<List<Element>> lanes =
            arguments.subList(from, Math.min(arguments.size(), from + Batches.LANES));
        if (lanes.size() == 1) {
          results.add(program.run(lanes.getFirst(), traced));
        } else {
          interpreters.withInstance(interpreter -> results.addAll(interpreter.run(lanes, traced)));
        }
      }
      return results;
    };
  }
}
