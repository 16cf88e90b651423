package grotto.synthesis.gadget;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import grotto.api.batch.FieldProgram.Result;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * The Poseidon hash (eprint 2019/458) of 1 to 16 field elements. Two elements cost 311 constraints
 * and eight cost 505. Instances are thread-safe, and derive their constants on first use.
 */
public final class Poseidon implements NodeHash {
  /** The maximum number of elements in one hash. */
  public static final int MAX_ARITY = 16;

  private static final Map<Curve, Poseidon> STANDARD = new ConcurrentHashMap<>();
  private static final Poseidon CIRCOM =
      new Poseidon(
          Curve.BN254.fr(),
          arity ->
              new PoseidonPlan(
                  PoseidonConstants.circom(Curve.BN254.fr(), arity + 1),
                  Curve.BN254.fr().zero(),
                  0));

  private final PrimeField field;
  private final IntFunction<PoseidonPlan> planner;
  private final Map<Integer, PoseidonArity> arities = new ConcurrentHashMap<>();

  private Poseidon(PrimeField field, IntFunction<PoseidonPlan> planner) {
    this.field = field;
    this.planner = planner;
  }

  /** The hash of the neptune library and Filecoin's trees, on a curve's scalars. */
  public static Poseidon of(Curve curve) {
    return STANDARD.computeIfAbsent(curve, _ -> neptune(curve, arity -> (1L << arity) - 1));
  }

  /** Like {@link #of}, with the domain tag {@code tag} instead of 2^arity - 1. */
  public static Poseidon tagged(Curve curve, long tag) {
    return neptune(curve, _ -> tag);
  }

  /** The hash of circomlib's {@code Poseidon} template, on BN254's scalars. */
  public static Poseidon circom() {
    return CIRCOM;
  }

  private static Poseidon neptune(Curve curve, IntFunction<Long> tag) {
    PrimeField field = curve.fr();
    return new Poseidon(
        field,
        arity ->
            new PoseidonPlan(
                PoseidonConstants.neptune(field, arity + 1), field.of(tag.apply(arity)), 1));
  }

  @Override
  public Element hash(List<Element> children) {
    return arity(children.size()).run(children, false).last();
  }

  @Override
  public List<Element> hashAll(List<List<Element>> nodes) {
    return runAll(nodes, false).stream().map(Result::last).toList();
  }

  @Override
  public Variable hash(ConstraintSystem cs, List<Variable> children) {
    return define(cs, children, Map.of());
  }

  /**
   * Speeds up a witness with many independent hashes, such as those of several Merkle paths. {@code
   * computation} computes them in batches through {@link #hashAll}; the returned hash then reuses
   * that work whenever {@code cs} hashes the same elements. The constraints do not change.
   *
   * @param computation runs only while a witness is computed; each hash retains about 16 KiB
   */
  public NodeHash precompute(ConstraintSystem cs, Consumer<NodeHash> computation) {
    if (!cs.isComputingWitness()) {
      return this;
    }
    NodeHash caching = new CachingHash();
    computation.accept(caching);
    return caching;
  }

  private Variable define(
      ConstraintSystem cs, List<Variable> children, Map<List<Element>, Result> cached) {
    checkArgument(
        cs.field() == field,
        "this Poseidon is for another curve than cs: modulus %s, expected %s",
        cs.field().modulus(),
        field.modulus());
    PoseidonArity arity = arity(children.size());
    return arity.define(
        cs,
        children,
        () -> {
          List<Element> values = Lists.transform(children, Variable::value);
          Result result = cached.get(values);
          return result != null ? result : arity.run(values, true);
        });
  }

  private List<Result> runAll(List<List<Element>> nodes, boolean traced) {
    if (nodes.isEmpty()) {
      return List.of();
    }
    int size = nodes.getFirst().size();
    checkArgument(
        nodes.stream().allMatch(node -> node.size() == size),
        "nodes must all have %s children, like the first",
        size);
    return arity(size).runAll(nodes, traced);
  }

  private PoseidonArity arity(int size) {
    PoseidonArity cached = arities.get(size);
    if (cached != null) {
      return cached;
    }
    checkArgument(size >= 1 && size <= MAX_ARITY, "children must have 1 to 16 elements: %s", size);
    return arities.computeIfAbsent(size, _ -> new PoseidonArity(planner.apply(size)));
  }

  private final class CachingHash implements NodeHash {
    private final Map<List<Element>, Result> cached = new ConcurrentHashMap<>();

    @Override
    public Element hash(List<Element> children) {
      return hashAll(List.of(children)).getFirst();
    }

    @Override
    public List<Element> hashAll(List<List<Element>> nodes) {
      List<Result> results = runAll(nodes, true);
      for (int i = 0; i < nodes.size(); i++) {
        cached.put(List.copyOf(nodes.get(i)), results.get(i));
      }
      return results.stream().map(Result::last).toList();
    }

    @Override
    public Variable hash(ConstraintSystem cs, List<Variable> children) {
      return define(cs, children, cached);
    }
  }
}
