package grotto.app.filecoin;

import grotto.api.BadInputException;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.VerifyInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads request files under the options {@code --miner} and {@code --sector}. */
record RequestReader(@Nullable String miner, @Nullable Long sector) {
  /** Reads the request and checks its openings. */
  FilecoinStatement readStatement(Path file) throws IOException {
    try {
      FilecoinStatement statement = FilecoinStatement.of(applyOptions(ProofRequest.read(file)));
      requireOptionsMatch(statement.verifyInfo());
      return statement;
    } catch (BadInputException e) {
      throw withFileName(file, e);
    }
  }

  VerifyInfo readVerifyInfo(Path file) throws IOException {
    try {
      return requireOptionsMatch(VerifyInfo.read(file, this::applyOptions));
    } catch (BadInputException e) {
      throw withFileName(file, e);
    }
  }

  private ProofRequest applyOptions(ProofRequest request) {
    long minerId = miner == null ? request.minerId() : parseMinerId(miner);
    if (sector != null && minerId == 0) {
      throw new BadInputException("--sector requires --miner");
    }
    return request.withSector(minerId, sector == null ? request.sectorNumber() : sector);
  }

  /** The options override neither chain data, nor a wrapper's sector number if they specify 0. */
  private VerifyInfo requireOptionsMatch(VerifyInfo info) {
    requireMatch("miner", miner == null ? null : parseMinerId(miner), info.minerId());
    requireMatch("sector", sector, info.sectorNumber());
    return info;
  }

  private static void requireMatch(String name, @Nullable Long option, OptionalLong actual) {
    if (option != null && actual.isPresent() && actual.getAsLong() != option) {
      throw new BadInputException(
          "is for %s %d, but --%s is %d".formatted(name, actual.getAsLong(), name, option));
    }
  }

  private static BadInputException withFileName(Path file, BadInputException e) {
    return new BadInputException(file + ": " + e.getMessage(), e);
  }

  private static long parseMinerId(String text) {
    if (!text.matches("([ft]0)?[1-9][0-9]{0,17}")) {
      throw new BadInputException("--miner must be a number or an ID address, such as f01000");
    }
    return Long.parseLong(text.replaceFirst("^[ft]", ""));
  }
}
