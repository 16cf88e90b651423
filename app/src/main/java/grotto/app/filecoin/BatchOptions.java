package grotto.app.filecoin;

import grotto.api.BadInputException;
import grotto.filecoin.VerifyInfo;
import grotto.prover.aggregation.SnarkPackVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code aggregate} and {@code verify-aggregate}, as a picocli mixin. */
final class BatchOptions {
  @Option(
      names = "--miner",
      paramLabel = "ID",
      description = "The miner, such as 1000 or f01000, for files that do not specify it.")
  private @Nullable String miner;

  @Option(
      names = "--snarkpack",
      paramLabel = "VERSION",
      description = "2 (default), or 1, which the network has not accepted since version 16.")
  private int version = 2;

  SnarkPackVersion getVersion() {
    return switch (version) {
      case 1 -> SnarkPackVersion.V1;
      case 2 -> SnarkPackVersion.V2;
      default -> throw new BadInputException("--snarkpack must be 1 or 2: " + version);
    };
  }

  List<VerifyInfo> readSectors(List<Path> files) throws IOException {
    List<VerifyInfo> sectors = new ArrayList<>();
    for (Path file : files) {
      sectors.add(new RequestReader(miner, null).readVerifyInfo(file));
    }
    return sectors;
  }
}
