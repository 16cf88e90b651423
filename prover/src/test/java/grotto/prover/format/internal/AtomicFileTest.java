package grotto.prover.format.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Witness;
import grotto.prover.format.Wtns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  private static final byte[] NEW = "new".getBytes(UTF_8);

  @TempDir Path tempDirectory;

  @Test
  void theOldFileStaysUntilTheNewOneIsWhole() throws IOException {
    Path file = Files.writeString(tempDirectory.resolve("file"), "old and longer");
    try (AtomicFile abandoned = AtomicFile.create(file);
        AtomicFile kept = AtomicFile.create(file)) {
      abandoned.write(1, NEW);
      kept.write(0, NEW);
      assertThat(file).hasContent("old and longer");
      kept.commit();
    }
    assertThat(file).hasBinaryContent(NEW);
    assertThat(tempDirectory.toFile().list()).containsExactly("file");
  }

  @Test
  void linksAndPermissionsAreKept() throws IOException {
    Path file = Files.writeString(tempDirectory.resolve("file"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(tempDirectory.resolve("link"), file);
    AtomicFile.write(link, NEW);
    assertThat(link).isSymbolicLink();
    assertThat(file).hasBinaryContent(NEW);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void aDanglingLinkIsFollowed() throws IOException {
    Path link = Files.createSymbolicLink(tempDirectory.resolve("link"), Path.of("target"));
    AtomicFile.write(link, NEW);
    assertThat(link).isSymbolicLink();
    assertThat(tempDirectory.resolve("target")).hasBinaryContent(NEW);
  }

  @Test
  void aWitnessIsPrivateEvenIfItReplacesAPublicFile() throws IOException {
    Path existing = Files.writeString(tempDirectory.resolve("old.wtns"), "old");
    Files.setPosixFilePermissions(existing, PosixFilePermissions.fromString("rw-r--r--"));
    for (Path file : List.of(existing, tempDirectory.resolve("new.wtns"))) {
      Wtns.write(file, Witness.of(Curve.BN254, List.of(Curve.BN254.fr().one())));
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void aClosedFileIsNoLongerTrackedForDeletion() throws IOException {
    Path temporaryFile;
    try (AtomicFile out = AtomicFile.create(tempDirectory.resolve("file"))) {
      temporaryFile = tempDirectory.toRealPath().resolve(tempDirectory.toFile().list()[0]);
      assertThat(TemporaryFiles.isRegistered(temporaryFile)).isTrue();
      out.commit();
    }
    assertThat(TemporaryFiles.isRegistered(temporaryFile)).isFalse();
  }

  @Test
  void missingDirectoryAndInsufficientSpaceFailEarly() {
    assertThatThrownBy(() -> AtomicFile.create(tempDirectory.resolve("missing/file")))
        .isInstanceOf(BadInputException.class)
        .hasMessageEndingWith("missing/file: cannot be written: no such file or directory");
    assertThatThrownBy(() -> AtomicFile.create(tempDirectory))
        .hasMessageEndingWith("it is a directory");
    try (AtomicFile file = AtomicFile.create(tempDirectory.resolve("key"))) {
      assertThatThrownBy(() -> file.requireFreeSpace(Long.MAX_VALUE))
          .isInstanceOf(BackendException.class)
          .hasMessageContaining("the disk has");
    }
    assertThat(tempDirectory).isEmptyDirectory();
  }
}
