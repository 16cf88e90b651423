package grotto.app.ceremony;

import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.circom.ceremony.Beacon;
import grotto.circom.ceremony.Transcript;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto ceremony beacon}. */
@Command(
    name = "beacon",
    description = {
      "Add a contribution that is derived from a public random value.",
      "snarkjs's names: zkey beacon, zkb."
    },
    footer = {
      "%nExample:",
      "  grotto zkey beacon c_0002.zkey c_final.zkey 8f1e42c07a5d93b6 10 --name=beacon"
    })
final class BeaconCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "OLD.zkey", description = "The key so far.")
  Path key;

  @Parameters(index = "1", paramLabel = "NEW.zkey", description = "The output file.")
  Path output;

  @Parameters(index = "2", paramLabel = "HASH", description = "The random value, in hexadecimal.")
  String hash;

  @Parameters(
      index = "3",
      paramLabel = "EXPONENT",
      description = "Hash it 2^EXPONENT times; from 10 to 63.")
  int iterationExponent;

  @Mixin NameOption name;
  @Mixin CeremonyOptions options;

  @Override
  public Integer call() throws IOException {
    Beacon beacon = new Beacon(hash, iterationExponent);
    Outputs.require(output, FileKind.ZKEY, key);
    Transcript transcript =
        options.runStep(
            "Contributing", key, ceremony -> ceremony.applyBeacon(key, output, name.value, beacon));
    TranscriptReport.printNewKey(transcript, output);
    return ExitCodes.DONE;
  }
}
