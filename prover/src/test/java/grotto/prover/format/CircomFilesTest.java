package grotto.prover.format;

import static grotto.prover.Fixtures.CIRCOM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.prover.format.internal.FileInfo;
import grotto.prover.format.internal.FileKind;
import grotto.prover.format.internal.SectionTable;
import grotto.prover.format.internal.SegmentReader;
import grotto.prover.format.internal.Sym;
import grotto.synthesis.Checker;
import grotto.synthesis.CompiledCircuit;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.Numbers;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CircomFilesTest {
  private static final Path MULTIPLIER = CIRCOM.resolve("multiplier-bn254");

  @TempDir Path out;

  @ParameterizedTest
  @MethodSource("grotto.prover.Fixtures#circuits")
  void witnessesAndConstraintsAreWrittenAsCircomWritesThem(Path directory) throws IOException {
    Path wtns = out.resolve("copy.wtns");
    Wtns.write(wtns, Wtns.read(directory.resolve("witness.wtns"), Arena.ofAuto()));
    assertThat(wtns).hasSameBinaryContentAs(directory.resolve("witness.wtns"));
    Path r1cs = out.resolve("copy.r1cs");
    R1cs.write(r1cs, R1cs.read(directory.resolve("circuit.r1cs"), Arena.ofAuto()));
    assertThat(constraints(r1cs).mismatch(constraints(directory.resolve("circuit.r1cs"))))
        .isNegative();
  }

  @Test
  void repeatedBlocksAndMixedWitnessesSurviveTheirFiles() {
    CompiledCircuit compiled = CompiledCircuit.compile(Curve.BLS12_381, squares(-1));
    Path r1cs = out.resolve("squares.r1cs");
    R1cs.write(r1cs, compiled.shape());
    Shape shape = R1cs.read(r1cs, Arena.ofAuto());
    Witness written = compiled.witness(squares(700));
    Path wtns = out.resolve("squares.wtns");
    Wtns.write(wtns, written);
    Witness read = Wtns.read(wtns, Arena.ofAuto());
    assertThat(LongStream.range(0, written.size()))
        .allMatch(wire -> read.get(wire).equals(written.get(wire)));
    assertThat(Checker.violations(shape, read, 9))
        .singleElement()
        .extracting(Checker.Violation::row)
        .isEqualTo(Checker.violations(compiled.shape(), written, 9).getFirst().row());
  }

  @Test
  void aKeyForAnotherCircuitIsRejected() {
    Shape other = CompiledCircuit.compile(Curve.BN254, squares(-1)).shape();
    assertThatThrownBy(() -> Zkey.open(MULTIPLIER.resolve("circuit.zkey"), other))
        .hasMessageContainingAll("circuit.zkey", "is for another circuit", "4 wires");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\ufeff"})
  void symbolFilesAreDescribedAndGiveEachWiresFirstName(String mark) throws IOException {
    String text = mark + "1,1,0,main.out\r\n2,-1,0,main.gone\r\n\r\n3,1,0,main.alias\r\n";
    Path file = Files.writeString(out.resolve("circuit.sym"), text);
    assertThat(FileInfo.describe(file)).containsEntry("signals", 3L);
    assertThat(Sym.findNames(file, Set.of(1L, 2L))).isEqualTo(Map.of(1L, "main.out"));
  }

  /** More rows and wires than one task of a reader or writer takes. */
  private static Circuit squares(int violatedIndex) {
    return cs -> {
      Variable one = cs.input(1);
      cs.repeat(
          1500,
          (each, i) -> {
            Variable x = each.secret(i);
            Bits.split(each, x, 11);
            each.enforce(
                Numbers.multiply(each, x, x),
                one,
                each.secret(i == violatedIndex ? 5 : (long) i * i));
          });
    };
  }

  private static MemorySegment constraints(Path r1cs) throws IOException {
    MemorySegment bytes = MemorySegment.ofArray(Files.readAllBytes(r1cs));
    SegmentReader section = new SectionTable(bytes, FileKind.R1CS, 1, List.of()).openSection(2);
    return section.readSlice(section.remaining());
  }
}
