package grotto.app.filecoin;

import grotto.api.BadInputException;
import grotto.api.internal.Parallel;
import grotto.app.common.CommonOptions;
import grotto.app.common.Progress;
import grotto.filecoin.PublishedDigests;
import grotto.filecoin.PublishedFile;
import grotto.prover.format.internal.InputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "check-params",
    description = "Compare every parameter file in a directory with its published digest.",
    footer = {"%nExample:", "  grotto filecoin check-params --params /data/zk/params"})
final class CheckParamsCommand implements Runnable {
  private static final String VALID = "ok";

  @Mixin private final DirectoryOption directory = new DirectoryOption();
  @Mixin private final CommonOptions options = new CommonOptions();

  @Override
  public void run() {
    options.configuration();
    checkAll(PublishedFile.listAll(), directory.files().directory());
  }

  /** Prints the status of each of {@code candidates} that is in {@code directory}. */
  static void checkAll(List<PublishedFile> candidates, Path directory) {
    List<PublishedFile> files =
        candidates.stream()
            .filter(file -> Files.exists(directory.resolve(file.name()), LinkOption.NOFOLLOW_LINKS))
            .toList();
    if (files.isEmpty()) {
      throw new BadInputException(directory + ": has no Filecoin parameter files");
    }
    String[] statuses = new String[files.size()];
    try (Progress progress = new Progress("Checking " + files.size() + " files")) {
      long totalBytes = files.stream().mapToLong(file -> getSize(directory, file)).sum();
      AtomicLong doneBytes = new AtomicLong();
      Parallel.forRanges(
          files.size(),
          1,
          (index, _) -> {
            PublishedFile file = files.get((int) index);
            statuses[(int) index] =
                checkFile(
                    file,
                    directory,
                    count ->
                        progress.setFraction((double) doneBytes.addAndGet(count) / totalBytes));
          });
    }
    List<String> invalid = new ArrayList<>();
    for (int i = 0; i < statuses.length; i++) {
      System.out.println(files.get(i).label() + ": " + statuses[i]);
      if (!statuses[i].equals(VALID)) {
        invalid.add(files.get(i).label());
      }
    }
    if (!invalid.isEmpty()) {
      throw new BadInputException(
          "%s: not the published files: %s; 'grotto filecoin fetch-params' replaces them"
              .formatted(directory, String.join(", ", invalid)));
    }
  }

  private static String checkFile(PublishedFile file, Path directory, LongConsumer onRead) {
    try {
      String actual = PublishedDigests.digest(directory.resolve(file.name()), onRead);
      return actual.equals(file.digest())
          ? VALID
          : "the digest is %s, expected %s".formatted(actual, file.digest());
    } catch (IOException e) {
      return "cannot be read: " + InputFiles.describeError(e);
    }
  }

  private static long getSize(Path directory, PublishedFile file) {
    return directory.resolve(file.name()).toFile().length();
  }
}
