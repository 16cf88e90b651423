package grotto.api.r1cs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class BitMaskTest {
  @Property(tries = 200, seed = "1")
  void agreesWithBitSet(
      @ForAll @IntRange(max = 130) int from,
      @ForAll @IntRange(max = 130) int length,
      @ForAll @IntRange(max = 256) int first,
      @ForAll long bits) {
    BitMask mask = BitMask.range(320, from, from + length);
    mask.addAll(first, bits);
    BitSet expected = new BitSet();
    expected.set(from, from + length);
    BitSet.valueOf(new long[] {bits}).stream().forEach(k -> expected.set(first + k));

    assertThat(mask.cardinality()).isEqualTo(expected.cardinality());
    for (int index = 0; index < 320; index++) {
      int next = expected.nextSetBit(index);
      assertThat(mask.get(index)).isEqualTo(expected.get(index));
      assertThat(mask.rank(index)).isEqualTo(expected.get(0, index).cardinality());
      assertThat(mask.nextSetBit(index)).isEqualTo(next < 0 ? 320 : next);
    }
    int[] members = expected.stream().toArray();
    for (int rank = 0; rank < members.length; rank++) {
      assertThat(mask.select(rank)).isEqualTo(members[rank]);
    }
  }
}
