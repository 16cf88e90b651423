package grotto.synthesis.gadget;

import com.google.common.base.Suppliers;
import grotto.api.batch.BatchRunner;
import grotto.api.batch.FieldProgram.Instruction;
import grotto.api.batch.FieldProgram.Product;
import grotto.api.batch.FieldProgram.Result;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Expression;
import grotto.api.circuit.LinearCombination;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.synthesis.gadget.PoseidonPlan.WeightedSum;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Poseidon for one number of elements: computes hashes, and defines their constraints. */
final class PoseidonArity {
  /** Below this number of hashes, a process does not amortize the batch runner's start-up. */
  private static final long MIN_HASH_COUNT_FOR_BATCHING = 2000;

  private final PoseidonPlan plan;
  private final Result placeholder;
  private final Supplier<Optional<BatchRunner.Prepared>> batches;
  private final AtomicLong hashCount = new AtomicLong();

  PoseidonArity(PoseidonPlan plan) {
    this.plan = plan;
    int traceBytes = plan.program.instructions().size() * plan.program.field().byteLength();
    placeholder = new Result(plan.program.field().zero(), new byte[traceBytes]);
    batches =
        Suppliers.memoize(
            () ->
                ServiceLoader.load(BatchRunner.class, BatchRunner.class.getClassLoader())
                    .findFirst()
                    .flatMap(runner -> runner.prepare(plan.program)));
  }

  Result run(List<Element> elements, boolean traced) {
    return plan.program.run(plan.arguments(elements), traced);
  }

  List<Result> runAll(List<List<Element>> nodes, boolean traced) {
    if (nodes.size() > 1 && hashCount.addAndGet(nodes.size()) > MIN_HASH_COUNT_FOR_BATCHING) {
      Optional<BatchRunner.Prepared> prepared = batches.get();
      if (prepared.isPresent()) {
        return prepared.get().run(nodes.stream().map(plan::arguments).toList(), traced);
      }
    }
    return nodes.stream().map(elements -> run(elements, traced)).toList();
  }

  /** Allocates and constrains the wires of a hash, whose traced run {@code values} supplies. */
  Variable define(ConstraintSystem cs, List<Variable> children, Supplier<Result> values) {
    int[] inputs = new int[children.size()];
    Arrays.setAll(inputs, i -> children.get(i).wire());
    Result result = cs.isComputingWitness() ? values.get() : placeholder;
    return cs.defineFixedGadget(
        plan.tagOutput.hashCode(),
        inputs,
        () -> {
          int first = cs.allocate(result.trace());
          if (cs.isRecordingConstraints()) {
            new Rows(inputs, first).enforce(cs);
          }
          return new Variable(first + plan.program.instructions().size() - 1, result.last());
        });
  }

  /** The constraints of one hash: a row for each step. */
  private final class Rows {
    private final int[] inputs;
    private final int first;

    Rows(int[] inputs, int first) {
      this.inputs = inputs;
      this.first = first;
    }

    void enforce(ConstraintSystem cs) {
      Iterator<WeightedSum> sums = plan.constraintSums.iterator();
      int next = plan.program.inputCount();
      for (Instruction step : plan.program.instructions()) {
        Expression out = register(next++);
        if (step instanceof Product(int left, int right, Element plus)) {
          cs.enforce(register(left), register(right), sum -> out.addTo(sum.add(plus.negate())));
        } else {
          WeightedSum weightedSum = sums.next();
          cs.enforceEqual(sum -> addTerms(sum, weightedSum), out);
        }
      }
    }

    private Expression register(int index) {
      return index > inputs.length
          ? sum -> sum.addWire(1, 0, wire(index))
          : sum -> sum.addWire(1, 0, inputs[index - 1]).add(plan.initialKeys[index]);
    }

    private void addTerms(LinearCombination sum, WeightedSum weightedSum) {
      for (int i = 0; i < weightedSum.registers.length; i++) {
        if (weightedSum.registers[i] == 0) {
          sum.add(weightedSum.weights[i].multiply(plan.tagOutput));
        } else {
          sum.addWire(weightedSum.weights[i], wire(weightedSum.registers[i]));
        }
      }
    }

    private int wire(int register) {
      return first + register - plan.program.inputCount();
    }
  }
}
