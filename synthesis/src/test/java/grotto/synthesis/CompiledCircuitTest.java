package grotto.synthesis;

import static grotto.api.circuit.Expression.ONE;
import static grotto.api.circuit.Expression.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import grotto.api.circuit.Bit;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import grotto.api.r1cs.Witness;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.Gates;
import grotto.synthesis.gadget.Numbers;
import grotto.synthesis.gadget.Poseidon;
import grotto.synthesis.gadget.Sha256;
import java.lang.foreign.Arena;
import java.lang.foreign.SegmentAllocator;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CompiledCircuitTest {
  private static final Curve CURVE = Curve.BN254;
  private static final PrimeField FIELD = CURVE.fr();

  private record Factors(long p, long q, long n) implements Circuit {
    @Override
    public void define(ConstraintSystem cs) {
      cs.enforce(cs.secret(p), cs.secret(q), cs.input(n));
    }
  }

  @Test
  void inputsPrecedeAuxiliaryWiresWhateverTheOrderOfAllocation() {
    CompiledCircuit compiled = compile(new Factors(0, 0, 0));
    assertThat(compiled.shape().inputCount()).isEqualTo(2);
    assertThat(rows(compiled.shape())).containsExactly("{2=1}", "{3=1}", "{1=1}");
    assertThat(values(compiled.witness(new Factors(3, 5, 15))))
        .containsExactly(FIELD.of(1), FIELD.of(15), FIELD.of(3), FIELD.of(5));
  }

  @Test
  void termsOfOneWireMergeAndZerosDisappear() {
    Shape shape =
        compile(
                cs -> {
                  Variable x = cs.secret(1);
                  Variable y = cs.secret(2);
                  cs.enforce(
                      sum -> sum.add(x).add(4, y).add(FIELD.of(6), x).add(-4, y),
                      sum -> sum.add(0, y).add(Bit.FALSE),
                      sum -> sum.add(5, 3, Bit.TRUE).add(2));
                })
            .shape();
    assertThat(rows(shape)).containsExactly("{1=7}", "{}", "{0=42}");
    assertThat(shape.computeDensity(MatrixId.A).cardinality()).isEqualTo(1);
    assertThat(shape.computeDensity(MatrixId.B).cardinality()).isZero();
  }

  @Property(tries = 100)
  void smallCoefficientsAreExact(@ForAll long factor, @ForAll @IntRange(max = 253) int shift) {
    Shape shape =
        compile(cs -> cs.enforce(sum -> sum.add(factor, shift, Bit.TRUE), ZERO, ZERO)).shape();
    BigInteger expected = BigInteger.valueOf(factor).shiftLeft(shift).mod(FIELD.modulus());
    assertThat(rows(shape).getFirst()).isEqualTo(factor == 0 ? "{}" : "{0=" + expected + "}");
  }

  /** Instances start at every bit offset, import different wires, and return wires. */
  @Property(tries = 60)
  void repeatEqualsALoop(
      @ForAll @IntRange(max = 9) int count,
      @ForAll @IntRange(max = 64) int bits,
      @ForAll long seed) {
    Circuit repeated = mixed(count, bits, seed, true);
    Circuit looped = mixed(count, bits, seed, false);
    CompiledCircuit compiled = compile(repeated);
    assertThat(rows(compiled.shape())).isEqualTo(rows(compile(looped).shape()));
    SegmentAllocator nonZeroing =
        (size, align) -> Arena.ofAuto().allocate(size, align).fill((byte) -1);
    assertThat(values(compiled.witness(repeated, nonZeroing)))
        .isEqualTo(values(compile(looped).witness(looped)));
    assertThat(compiled.check(repeated)).isEmpty();
  }

  private static Circuit mixed(int count, int bits, long seed, boolean repeat) {
    return cs -> {
      List<Bit> outer = Bits.secret(cs, seed, count + 1);
      Variable shared = cs.input(seed);
      ConstraintSystem.Producer<Variable> body =
          (inner, i) -> {
            inner.repeat(2, (nested, j) -> Bits.secret(nested, ~seed >> j, bits));
            Bit own = Gates.xor(inner, Bits.secret(inner, i % 2 == 0), outer.get(i));
            Variable input = inner.input(i);
            return Numbers.choose(inner, own, shared, input);
          };
      List<Variable> results = new ArrayList<>();
      if (repeat) {
        cs.repeat(count, (inner, _) -> inner.enforceEqual(shared, shared));
        cs.collect(count, (inner, i) -> inner.secret(i));
        results.addAll(cs.collect(count, body));
      } else {
        LongStream.range(0, count).forEach(_ -> cs.enforceEqual(shared, shared));
        LongStream.range(0, count).forEach(cs::secret);
        LongStream.range(0, count).forEach(i -> results.add(body.define(cs, (int) i)));
      }
      results.forEach(result -> Numbers.publish(cs, result));
      Bits.secret(cs, -1, bits);
    };
  }

  @Test
  void repeatStoresItsRowsOnce() {
    Shape shape = compile(cs -> cs.repeat(1000, (inner, _) -> Bits.secret(inner, 0, 3))).shape();
    assertThat(shape.rows()).isEqualTo(3000);
    assertThat(shape.blocks()).singleElement().extracting(Block::rows).isEqualTo(3);
  }

  @Test
  void instancesThatDifferAreRejected() {
    List<ConstraintSystem.Body> bodies =
        List.of(
            (cs, i) -> cs.enforceEqual(cs.secret(0), sum -> sum.add(i)),
            (cs, i) -> cs.enforceEqual(cs.secret(0), sum -> sum.add(FIELD.of(i))),
            (cs, i) -> cs.enforce(i == 2 ? ONE : ZERO, i == 2 ? ZERO : ONE, ZERO),
            (cs, i) -> cs.allocateBits(0, i),
            (cs, i) -> Sha256.hash(cs, Bits.constant(i, 8)),
            (cs, i) -> Poseidon.tagged(CURVE, i).hash(cs, List.of(cs.secret(0))),
            (cs, i) -> {
              List<Variable> two = List.of(cs.secret(0), cs.secret(0));
              Poseidon.of(CURVE).hash(cs, i == 2 ? two.reversed() : two);
            });
    for (ConstraintSystem.Body body : bodies) {
      assertThatIllegalStateException()
          .isThrownBy(() -> compile(cs -> cs.repeat(3, body)))
          .withMessageContaining("other constraints than instance 0");
    }
  }

  @Test
  void anInstanceCannotUseTheOuterSystem() {
    assertThatIllegalStateException()
        .isThrownBy(() -> compile(cs -> cs.repeat(2, (_, i) -> cs.secret(i))))
        .withMessageContaining("the constraint system that it is given");
  }

  @Test
  void anInstanceCannotReadAnother() {
    List<Variable> chain = new ArrayList<>();
    ConstraintSystem.Body body =
        (cs, _) -> chain.add(Numbers.add(cs, chain.getLast(), chain.getLast()));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                compile(
                    cs -> {
                      chain.add(cs.secret(1));
                      cs.repeat(2, body);
                    }))
        .withMessageContaining("another instance");
  }

  @Test
  void aWitnessOfAnotherShapeIsRejected() {
    CompiledCircuit compiled = compile(cs -> cs.repeat(2, (inner, i) -> inner.secret(i)));
    List<Circuit> others =
        List.of(
            _ -> {},
            cs -> cs.repeat(3, (inner, i) -> inner.secret(i)),
            cs -> cs.repeat(2, (inner, _) -> Bits.secret(inner, true)),
            cs -> cs.repeat(2, (inner, i) -> inner.secret(inner.secret(i).value())),
            cs -> cs.repeat(2, (inner, i) -> inner.secret(inner.input(i).value())));
    for (Circuit other : others) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> compiled.witness(other))
          .withMessageContaining("other wires than when it was compiled");
    }
  }

  @Test
  void checkNamesTheRowTheInstanceAndTheCodeButNoValue() {
    Circuit circuit =
        cs -> cs.repeat(4, (inner, i) -> new Factors(1009, 7, i < 2 ? 7063 : 1).define(inner));
    assertThat(compile(circuit).check(circuit).orElseThrow())
        .startsWith("constraint 2 is not satisfied, in instance 2\n")
        .containsPattern("Factors.define\\(CompiledCircuitTest.java:\\d+\\)")
        .doesNotContain("1009", "junit");
  }

  @Test
  void checkerListsTheFirstViolationsInOrder() {
    Circuit circuit =
        cs -> cs.repeat(30_000, (inner, i) -> new Factors(i, 1, i + i % 9001 / 9000).define(inner));
    CompiledCircuit compiled = compile(circuit);
    List<Checker.Violation> found =
        Checker.violations(compiled.shape(), compiled.witness(circuit), 2);
    assertThat(found).extracting(Checker.Violation::row).containsExactly(9000L, 18_001L);
    assertThat(found.getFirst())
        .isEqualTo(
            new Checker.Violation(
                9000,
                FIELD.of(9000),
                FIELD.one(),
                FIELD.of(9001),
                List.of(9001L, 48_001L, 48_002L)));
  }

  private static CompiledCircuit compile(Circuit circuit) {
    return CompiledCircuit.compile(CURVE, circuit);
  }

  private static List<Element> values(Witness witness) {
    return LongStream.range(0, witness.size()).mapToObj(witness::get).toList();
  }

  /** Each row's A, B and C, as maps from wires to coefficients. */
  private static List<String> rows(Shape shape) {
    List<String> sides = new ArrayList<>();
    for (Block block : shape.blocks()) {
      for (Instance instance : block.instances()) {
        assertThat(instance.firstRow()).isEqualTo(sides.size() / 3);
        for (int row = 0; row < block.rows(); row++) {
          for (MatrixId side : MatrixId.values()) {
            SparseMatrix matrix = block.matrix(side);
            Map<Long, Element> terms = new TreeMap<>();
            for (long term = matrix.start(row); term < matrix.start(row + 1); term++) {
              terms.put(
                  instance.wire(matrix.column(term)), shape.coefficient(matrix.coefficient(term)));
            }
            sides.add(terms.toString());
          }
        }
      }
    }
    return sides;
  }
}
