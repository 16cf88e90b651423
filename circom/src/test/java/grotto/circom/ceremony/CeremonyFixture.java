package grotto.circom.ceremony;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.backend.Device;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.prover.backends.Backends;
import grotto.prover.format.R1cs;
import grotto.prover.format.internal.FileKind;
import grotto.prover.format.internal.SectionTable;
import grotto.prover.format.internal.SegmentReader;
import grotto.prover.groth16.TestParameters;
import grotto.synthesis.CompiledCircuit;
import grotto.synthesis.gadget.Numbers;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** A ceremony on the CPU, with chunks so small that every section has several. */
final class CeremonyFixture {
  static final Path CIRCUITS = Path.of(System.getProperty("grotto.fixtures"), "circom");
  static final Beacon BEACON = new Beacon("0102030405060708090A0b0c0d0e0f", 10);
  static final Device DEVICE = Backends.builder().threads(2).build().openHost().device();
  static final Ceremony CEREMONY =
      new Ceremony(new WorkContext(DEVICE, _ -> {}, 3), TestParameters.REJECT);

  private CeremonyFixture() {}

  /** Writes a circuit with a domain of 16, and coefficients of every width in each matrix. */
  static Path writeCircuit(Curve curve, Path file, long seed) {
    Circuit circuit =
        cs -> {
          Element coefficient = cs.field().of(seed).inverse();
          Variable value = cs.secret(3);
          for (int row = 0; row < 10; row++) {
            Variable previous = value;
            Variable next = cs.secret(previous.value().square().multiply(coefficient));
            Element factor = cs.field().of(-2 - row).pow(1 + 9L * row);
            cs.enforce(
                sum -> sum.addWire(coefficient, previous.wire()),
                sum -> sum.addWire(factor, previous.wire()),
                sum -> sum.addWire(factor, next.wire()));
            value = next;
          }
          Numbers.publish(cs, value);
        };
    R1cs.write(file, CompiledCircuit.compile(curve, circuit).shape());
    return file;
  }

  /** Copies a {@code .zkey} or {@code .ptau} to {@code output}, with an edit to one section. */
  static Path editSection(Path file, int id, Path output, Consumer<MemorySegment> edit)
      throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    MemorySegment content = MemorySegment.ofArray(bytes);
    SegmentReader section =
        new SectionTable(content, FileKind.detect(content), 1, List.of()).openSection(id);
    edit.accept(section.readSlice(section.remaining()));
    return Files.write(output, bytes);
  }

  static void flipBit(MemorySegment bytes, long offset) {
    bytes.set(JAVA_BYTE, offset, (byte) (bytes.get(JAVA_BYTE, offset) ^ 1));
  }
}
