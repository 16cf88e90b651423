package grotto.app.common;

import grotto.api.BadInputException;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.FileInfo;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;

/** Checks a command's output paths, before it starts work. */
public final class Outputs {
  private static final Set<FileKind> BINARY_INPUTS =
      EnumSet.of(
          FileKind.ZKEY,
          FileKind.WTNS,
          FileKind.R1CS,
          FileKind.PTAU,
          FileKind.SRS,
          FileKind.WASM,
          FileKind.BELLPERSON_KEY);

  private Outputs() {}

  /**
   * Rejects a path that cannot be written, or where misordered arguments would destroy a file: one
   * of the command's inputs, or a key, witness or circuit that is not of {@code kind}.
   */
  public static void require(Path output, FileKind kind, Path... inputs) throws IOException {
    AtomicFile.create(output).close();
    for (Path input : inputs) {
      requireDistinct(output, input);
    }
    if (Files.isRegularFile(output) && !isStream(output)) {
      FileKind existing = FileKind.of(output);
      if (existing != kind && BINARY_INPUTS.contains(existing)) {
        throw new BadInputException(
            output
                + ": is "
                + existing
                + ", which would be overwritten; check the order of the arguments");
      }
    }
  }

  /** Rejects two names for one file. */
  public static void requireDistinct(Path output, Path other) throws IOException {
    boolean same =
        (Files.exists(output) && Files.exists(other))
            ? Files.isSameFile(output, other)
            : output.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    if (same && !isStream(output)) {
      throw new BadInputException(output + ": is named twice, so it would be overwritten");
    }
  }

  /** Returns whether {@code path} is a standard stream, pipe or device. */
  public static boolean isStream(Path path) {
    return AtomicFile.isStream(path);
  }

  /** Rejects an output that is a key with contributions, since it cannot be made again. */
  public static void requireNoContributions(Path output) {
    if (!isStream(output) && isFromCeremony(output)) {
      throw new BadInputException(
          output
              + ": is a key with contributions, which cannot be made again; move it or name another file");
    }
  }

  private static boolean isFromCeremony(Path file) {
    try {
      return Files.isRegularFile(file)
          && FileKind.of(file) == FileKind.ZKEY
          && FileInfo.describe(file).get("contributions") instanceof Number count
          && count.longValue() > 0;
    } catch (BadInputException _) {
      // A PLONK key, or a corrupt one: it may not be reproducible.
      throw new BadInputException(
          file + ": is a key that Grotto cannot read; move it or name another file");
    }
  }
}
