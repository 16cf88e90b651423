package grotto.synthesis.gadget;

import static grotto.synthesis.gadget.PoseidonConstants.HALF_FULL_ROUNDS;

import com.google.common.primitives.Ints;
import grotto.api.batch.FieldProgram;
import grotto.api.batch.FieldProgram.Instruction;
import grotto.api.batch.FieldProgram.Product;
import grotto.api.batch.FieldProgram.Sum;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A Poseidon hash as a program whose steps are the gadget's wires, with the digest last.
 *
 * <p>Input 0 is a constant: the first round's output for the domain tag. The other inputs are the
 * hashed elements plus their {@link #initialKeys}. An S-box is the steps x^2, x^4 and x^5 + key,
 * and after the first round a sum for x precedes them.
 */
final class PoseidonPlan {
  /** From an S-box's input to its output. */
  private static final int SBOX_STEPS = 3;

  /** A weighted sum of registers. */
  static final class WeightedSum {
    final int[] registers;
    final Element[] weights;

    WeightedSum(int[] registers, Element[] weights) {
      this.registers = registers;
      this.weights = weights;
    }
  }

  final Element[] initialKeys;
  final Element tagOutput;
  final FieldProgram program;

  /** The program's sums as they appear in the constraints, which is longer for some. */
  final List<WeightedSum> constraintSums = new ArrayList<>();

  private final PoseidonConstants constants;
  private final PrimeField field;
  private final int width;
  private final List<Instruction> steps = new ArrayList<>();

  PoseidonPlan(PoseidonConstants constants, Element tag, int digestPosition) {
    this.constants = constants;
    field = tag.field().prime();
    width = constants.width();
    Element[][] keys = constants.keysAfterSboxes();
    initialKeys = constants.initialKeys();
    tagOutput = tag.add(initialKeys[0]).pow(5).add(keys[0][0]);

    int[] outputs = new int[width];
    for (int i = 1; i < width; i++) {
      outputs[i] = sbox(i, keys[0][i]);
    }
    for (int round = 1; round < HALF_FULL_ROUNDS; round++) {
      outputs = fullRound(outputs, keys[round]);
    }
    outputs = partialRoundsAndNext(outputs, keys);
    for (int round = keys.length - HALF_FULL_ROUNDS + 1; round < keys.length; round++) {
      outputs = fullRound(outputs, keys[round]);
    }
    WeightedSum digest = new WeightedSum(outputs, constants.mds[digestPosition]);
    sum(digest, digest);
    program = new FieldProgram(field, width, steps);
  }

  /** Returns the program's inputs for hashing {@code elements}. */
  List<Element> arguments(List<Element> elements) {
    Element[] arguments = new Element[width];
    arguments[0] = tagOutput;
    for (int i = 1; i < width; i++) {
      arguments[i] = elements.get(i - 1).add(initialKeys[i]);
    }
    return Arrays.asList(arguments);
  }

  /** Appends a step and returns its register. */
  private int append(Instruction step) {
    steps.add(step);
    return width + steps.size() - 1;
  }

  private int sum(WeightedSum constrained, WeightedSum computed) {
    constraintSums.add(constrained);
    return append(new Sum(Ints.asList(computed.registers), List.of(computed.weights)));
  }

  private int sbox(int x, Element key) {
    int square = append(new Product(x, x, field.zero()));
    int fourth = append(new Product(square, square, field.zero()));
    return append(new Product(x, fourth, key));
  }

  private int[] fullRound(int[] previous, Element[] keys) {
    int[] outputs = new int[width];
    for (int i = 0; i < width; i++) {
      WeightedSum input = new WeightedSum(previous, constants.mds[i]);
      outputs[i] = sbox(sum(input, input), keys[i]);
    }
    return outputs;
  }

  /**
   * The state before partial round k is constrained to be a sum over the last full round's outputs
   * u and the partial outputs y so far. That sum grows with k, but the partial rounds are a linear
   * system of order n = width - 1 driven by y, so the last n inputs and n + 1 outputs determine the
   * state too.
   */
  private int[] partialRoundsAndNext(int[] u, Element[][] keys) {
    int rounds = constants.partialRounds;
    int order = width - 1;
    List<Element[][]> responses = responses();
    Element[][] recurrence = recurrence(responses);
    int[] y = new int[rounds + width];
    for (int box = 0; box < y.length; box++) {
      int k = Math.min(box, rounds);
      int i = box - k;
      WeightedSum constrained =
          new WeightedSum(Ints.concat(u, Arrays.copyOf(y, k)), stateWeights(responses, k, i));
      WeightedSum computed =
          k < order ? constrained : new WeightedSum(window(u[0], y, k), recurrence[i]);
      y[box] = sbox(sum(constrained, computed), keys[HALF_FULL_ROUNDS + k][i]);
    }
    return Arrays.copyOfRange(y, rounds, y.length);
  }

  /** The inputs of partial rounds k - n to k - 1, and the outputs from one round earlier on. */
  private int[] window(int beforeFirst, int[] y, int k) {
    int start = k - (width - 1);
    int[] recent = Arrays.copyOfRange(y, start, k);
    int[] inputs = Arrays.stream(recent).map(output -> output - SBOX_STEPS).toArray();
    return Ints.concat(inputs, new int[] {start == 0 ? beforeFirst : y[start - 1]}, recent);
  }

  /**
   * N^k M for each k, where N is M without its first column: how u reaches the state in round k.
   */
  private List<Element[][]> responses() {
    Element[][] bypass =
        Arrays.stream(constants.mds).map(Element[]::clone).toArray(Element[][]::new);
    for (Element[] row : bypass) {
      row[0] = field.zero();
    }
    List<Element[][]> responses = new ArrayList<>();
    responses.add(constants.mds);
    while (responses.size() <= constants.partialRounds) {
      responses.add(Matrices.multiply(bypass, responses.getLast()));
    }
    return responses;
  }

  /** The weights of u and of y[0..k) in element i of the state before partial round k. */
  private Element[] stateWeights(List<Element[][]> responses, int k, int i) {
    Element[] weights = Arrays.copyOf(responses.get(k)[i], width + k);
    for (int j = 0; j < k; j++) {
      weights[width + j] = responses.get(k - 1 - j)[i][0];
    }
    return weights;
  }

  /** The weights of a {@link #window} in each element of the state that follows it. */
  private Element[][] recurrence(List<Element[][]> responses) {
    int order = width - 1;
    int size = width + order;
    Element[][] window = new Element[size][];
    window[order] = Matrices.unit(field, size, 0);
    for (int k = 0; k < order; k++) {
      window[k] = Arrays.copyOf(stateWeights(responses, k, 0), size);
      Arrays.fill(window[k], width + k, size, field.zero());
      window[width + k] = Matrices.unit(field, size, width + k);
    }
    Element[][] state = new Element[width][];
    Arrays.setAll(state, i -> stateWeights(responses, order, i));
    return Matrices.multiply(state, Matrices.inverse(window));
  }
}
