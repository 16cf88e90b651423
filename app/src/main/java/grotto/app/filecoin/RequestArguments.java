package grotto.app.filecoin;

import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.VerifyInfo;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The request of {@code prove} and {@code verify}, as a picocli mixin. */
final class RequestArguments {
  @Parameters(
      index = "0",
      paramLabel = "REQUEST",
      description =
          "A SubmitProofRequest as JSON, or a C1 output as Lotus and Curio save it. To verify, chain data as JSON is sufficient.")
  private Path file = Path.of("");

  @Option(
      names = "--miner",
      paramLabel = "ID",
      description = "The miner, such as 1000 or f01000, that a C1 output must belong to.")
  private @Nullable String miner;

  @Option(
      names = "--sector",
      paramLabel = "N",
      description = "Its sector number, unless the file specifies it.")
  private @Nullable Long sector;

  Path file() {
    return file;
  }

  /** Reads the request and checks its openings. */
  FilecoinStatement readStatement() throws IOException {
    return new RequestReader(miner, sector).readStatement(file);
  }

  VerifyInfo readVerifyInfo() throws IOException {
    return new RequestReader(miner, sector).readVerifyInfo(file);
  }
}
