package grotto.circom.witness;

import static java.nio.charset.StandardCharsets.US_ASCII;

import grotto.api.r1cs.Witness;
import grotto.prover.format.internal.AtomicFile;
import java.nio.file.Path;

/** A witness as a JSON list of decimal strings, byte for byte as snarkjs exports it. */
public final class WitnessJson {
  private static final int CHUNK_LENGTH = 1 << 16;

  private WitnessJson() {}

  /** Writes a witness, which is a secret, to a file that only its owner can read. */
  public static void write(Path file, Witness witness) {
    try (AtomicFile out = AtomicFile.createPrivate(file)) {
      StringBuilder chunk = new StringBuilder("[");
      long position = 0;
      for (long wire = 0; wire < witness.size(); wire++) {
        boolean isLast = wire == witness.size() - 1;
        chunk.append("\n \"").append(witness.get(wire).toBigInteger());
        chunk.append(isLast ? "\"\n]" : "\",");
        if (isLast || chunk.length() >= CHUNK_LENGTH) {
          out.write(position, chunk.toString().getBytes(US_ASCII));
          position += chunk.length();
          chunk.setLength(0);
        }
      }
      out.commit();
    }
  }
}
