package grotto.app.ceremony;

import com.google.common.base.Splitter;
import grotto.app.common.Outputs;
import grotto.app.common.Reports;
import grotto.circom.ceremony.Contribution;
import grotto.circom.ceremony.Transcript;
import java.io.PrintStream;
import java.nio.file.Path;

/** Prints the hashes of a ceremony, grouped as snarkjs groups them so that they compare by eye. */
final class TranscriptReport {
  private static final int DIGITS_PER_WORD = 8;
  private static final int DIGITS_PER_LINE = 32;

  private TranscriptReport() {}

  /** Prints the circuit hash and the last contribution, on stderr if the key is a stream. */
  static void printNewKey(Transcript transcript, Path output) {
    PrintStream out = Outputs.isStream(output) ? System.err : System.out;
    print(out, transcript, Math.max(0, transcript.contributions().size() - 1));
  }

  static void printVerifiedKey(Transcript transcript) {
    print(System.out, transcript, 0);
    System.out.println("The key matches its circuit, its .ptau and its contributions.");
  }

  private static void print(PrintStream out, Transcript transcript, int firstIndex) {
    printHash(out, "Circuit hash", transcript.circuitHash());
    for (int index = firstIndex; index < transcript.contributions().size(); index++) {
      Contribution contribution = transcript.contributions().get(index);
      String name =
          contribution.name().isEmpty()
              ? ""
              : " (" + Reports.toSingleLine(contribution.name()) + ")";
      printHash(out, "Contribution " + (index + 1) + name, contribution.hash());
      contribution
          .beacon()
          .ifPresent(
              beacon ->
                  out.println(
                      "  beacon %s, 2^%s iterations"
                          .formatted(beacon.hash(), beacon.iterationExponent())));
    }
    if (!transcript.hasSecretContribution()) {
      out.println("Anyone can forge proofs for this key until 'zkey contribute' adds a secret.");
    }
  }

  private static void printHash(PrintStream out, String title, String hash) {
    out.println(title + ":");
    for (String line : Splitter.fixedLength(DIGITS_PER_LINE).split(hash)) {
      out.println("  " + String.join(" ", Splitter.fixedLength(DIGITS_PER_WORD).split(line)));
    }
  }
}
