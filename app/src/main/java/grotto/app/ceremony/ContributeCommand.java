package grotto.app.ceremony;

import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.circom.ceremony.Transcript;
import grotto.prover.format.internal.FileKind;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto ceremony contribute}. */
@Command(
    name = "contribute",
    description = {"Add a secret contribution to a key.", "snarkjs's names: zkey contribute, zkc."},
    footer = {"%nExample:", "  grotto zkey contribute c_0000.zkey c_0001.zkey --name=first"})
final class ContributeCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "OLD.zkey", description = "The key so far.")
  Path key;

  @Parameters(index = "1", paramLabel = "NEW.zkey", description = "The output file.")
  Path output;

  @Option(
      names = {"-e", "-entropy", "--entropy"},
      paramLabel = "TEXT",
      description = "Text to mix with the system's randomness (default: ask, on a terminal).")
  @Nullable String entropy;

  @Mixin NameOption name;
  @Mixin CeremonyOptions options;

  @Override
  public Integer call() throws IOException {
    Outputs.require(output, FileKind.ZKEY, key);
    String text = entropy != null ? entropy : promptForEntropy();
    Transcript transcript =
        options.runStep(
            "Contributing", key, ceremony -> ceremony.contribute(key, output, name.value, text));
    TranscriptReport.printNewKey(transcript, output);
    return ExitCodes.DONE;
  }

  /** Never waits for a pipe, so that an unattended run cannot hang. */
  @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again without a terminal.
  private static String promptForEntropy() {
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("Type random text (not shown): ");
    return typed == null ? "" : new String(typed);
  }
}
