package grotto.api.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskCacheTest {
  private static final String KEY = "sha-256:a/b";
  private static final byte[] CODE = {1, 2, 3, 4, 5, 6};
  private static final int OTHER_UID = 65534;

  @TempDir Path directory;
  private DiskCache cache;
  private Path entry;

  @BeforeEach
  void addEntry() throws IOException {
    cache = new DiskCache(directory, 2);
    cache.put(KEY, CODE);
    entry = directory.toFile().listFiles()[0].toPath();
    assertThat(cache.get(KEY).orElseThrow()).isEqualTo(CODE);
  }

  @Test
  void corruptEntryIsAMissUntilReplaced() throws IOException {
    byte[] stored = Files.readAllBytes(entry);
    for (int index = 0; index < stored.length; index++) {
      byte[] flipped = stored.clone();
      flipped[index] ^= 1;
      for (byte[] corrupt : List.of(Arrays.copyOf(stored, index), new byte[index], flipped)) {
        Files.write(entry, corrupt);
        assertThat(cache.get(KEY)).isEmpty();
      }
    }

    cache.put(KEY, CODE);
    assertThat(cache.get(KEY).orElseThrow()).isEqualTo(CODE);
  }

  @Test
  void entryOfAnotherKeyIsAMiss() throws IOException {
    Files.delete(entry);
    cache.put("other", CODE);
    Files.copy(directory.toFile().listFiles()[0].toPath(), entry);

    assertThat(cache.get(KEY)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rwx-w----", "rwx----w-"})
  void entryOrDirectoryWritableByOthersIsAMissUntilReplaced(String mode) throws IOException {
    for (Path path : List.of(entry, directory)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
      assertThat(cache.get(KEY)).isEmpty();

      cache.put(KEY, CODE);
      assertThat(cache.get(KEY)).isPresent();
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "user.name", matches = "root", disabledReason = "needs chown")
  void entryOrDirectoryOfAnotherUserIsAMiss() throws IOException {
    Files.setAttribute(entry, "unix:uid", OTHER_UID);
    assertThat(cache.get(KEY)).isEmpty();

    cache.put(KEY, CODE);
    Files.setAttribute(directory, "unix:uid", OTHER_UID);
    assertThat(cache.get(KEY)).isEmpty();
    assertThatIOException().isThrownBy(() -> cache.put(KEY, CODE)).withMessageContaining("owned");
  }

  @Test
  void symbolicLinkIsAMiss(@TempDir Path otherDirectory) throws IOException {
    Files.createSymbolicLink(entry, Files.move(entry, otherDirectory.resolve("target")));

    assertThat(cache.get(KEY)).isEmpty();
  }

  @Test
  void evictsTheOldestEntryAndNoOtherFile() throws IOException {
    Path unrelated = Files.createFile(directory.resolve("notes.txt"));
    Files.setLastModifiedTime(unrelated, FileTime.from(Instant.EPOCH));
    Files.setLastModifiedTime(entry, FileTime.from(Instant.EPOCH));
    cache.put("newer", CODE);
    cache.put("newest", CODE);

    assertThat(cache.get(KEY)).isEmpty();
    assertThat(cache.get("newer")).isPresent();
    assertThat(unrelated).exists();
  }

  @Test
  void directoryThatCannotBeCreatedHasNoEntries() {
    DiskCache unwritable = new DiskCache(entry.resolve("cache"), 1);

    assertThatIOException().isThrownBy(() -> unwritable.put(KEY, CODE));
    assertThat(unwritable.get(KEY)).isEmpty();
  }
}
