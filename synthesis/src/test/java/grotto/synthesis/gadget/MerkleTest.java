package grotto.synthesis.gadget;

import static grotto.api.curve.Curve.BLS12_381;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.collect.Lists;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MerkleTest {
  private static final Poseidon HASH = Poseidon.of(BLS12_381);
  private static final List<Integer> ARITIES = List.of(8, 4, 2);

  /** Every level of a tree, from its 64 leaves to its root. */
  private final List<List<Element>> levels = new ArrayList<>();

  MerkleTest() {
    levels.add(LongStream.range(100, 164).mapToObj(BLS12_381.fr()::of).toList());
    for (int arity : ARITIES) {
      levels.add(Lists.partition(levels.getLast(), arity).stream().map(HASH::hash).toList());
    }
  }

  @Test
  void everyPathComputesTheRoot() {
    Element root = levels.getLast().getFirst();
    for (int index = 0; index < levels.getFirst().size(); index++) {
      Element leaf = levels.getFirst().get(index);
      MerklePath path = path(index);
      assertThat(path.root(leaf, HASH)).isEqualTo(root);
      List<Variable> found =
          GadgetAssertions.runSatisfied(
              BLS12_381,
              cs -> {
                Merkle.ComputedPath computed = Merkle.follow(cs, HASH, cs.secret(leaf), path);
                var siblings = path.siblings().stream().map(s -> Numbers.secret(cs, s)).toList();
                return List.of(
                    computed.root(),
                    Merkle.root(cs, HASH, cs.secret(leaf), computed.index(), siblings),
                    Bits.pack(cs, computed.index()));
              });
      assertThat(found)
          .extracting(Variable::value)
          .containsExactly(root, root, BLS12_381.fr().of(index));
    }
  }

  @Test
  void malformedPathsAreRejected() {
    List<List<Element>> siblings = path(0).siblings();
    assertThatIllegalArgumentException().isThrownBy(() -> new MerklePath(64, siblings));
    assertThatIllegalArgumentException().isThrownBy(() -> new MerklePath(-1, siblings));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new MerklePath(0, List.of(siblings.getFirst().subList(0, 2))));
  }

  private MerklePath path(int index) {
    List<List<Element>> siblings = new ArrayList<>();
    int position = index;
    for (int arity : ARITIES) {
      List<Element> others =
          new ArrayList<>(
              Lists.partition(levels.get(siblings.size()), arity).get(position / arity));
      others.remove(position % arity);
      siblings.add(others);
      position /= arity;
    }
    return new MerklePath(index, siblings);
  }
}
