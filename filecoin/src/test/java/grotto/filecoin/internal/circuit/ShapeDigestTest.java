package grotto.filecoin.internal.circuit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import grotto.api.r1cs.Shape;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.SectorSize;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares all twenty shapes with what upstream's circuits give the Rust harness. */
class ShapeDigestTest {
  static Stream<CircuitId> small() {
    return CircuitId.all().stream().filter(ShapeDigestTest::isSmall);
  }

  static Stream<CircuitId> large() {
    return CircuitId.all().stream().filter(id -> !isSmall(id));
  }

  private static boolean isSmall(CircuitId id) {
    return switch (id.kind()) {
      case POREP, SNAP -> id.size() == SectorSize.KIB_2;
      case WINDOW_POST -> id.size().compareTo(SectorSize.GIB_32) < 0;
      case WINNING_POST -> true;
    };
  }

  @ParameterizedTest
  @MethodSource("small")
  void smallShapeEqualsUpstreams(CircuitId id) throws IOException {
    assertEqualsUpstreams(id);
  }

  @Tag("large")
  @ParameterizedTest
  @MethodSource("large")
  void largeShapeEqualsUpstreams(CircuitId id) throws IOException {
    assertEqualsUpstreams(id);
  }

  private static void assertEqualsUpstreams(CircuitId id) throws IOException {
    Shape shape = FilecoinFamily.compile(id).shape();
    long auxiliary = shape.wireCount() - shape.inputCount();
    String line =
        "%s\t%s\t%s\t%s\t%s"
            .formatted(id, shape.rows(), shape.inputCount(), auxiliary, ShapeDigest.of(shape));
    assertThat(Resources.readLines(ShapeDigestTest.class.getResource("digests.tsv"), UTF_8))
        .filteredOn(upstream -> upstream.startsWith(id + "\t"))
        .containsExactly(line);
  }
}
