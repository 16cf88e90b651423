package grotto.api.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Compiled code on disk. Each entry ends with its key's digest and a checksum. One user's processes
 * may share a directory.
 *
 * @param directory created on the first write, with mode 0700
 * @param capacity the number of newest entries that are kept
 */
public record DiskCache(Path directory, int capacity) {
  private static final String TEMPORARY_SUFFIX = ".partial";

  /**
   * Returns the entry for {@code key}. It is absent if it is missing, unreadable, corrupt or
   * written for another key, or if another user owns or can write it or the directory.
   */
  public Optional<byte[]> get(String key) {
    byte[] keyDigest = computeDigest(key);
    try {
      byte[] stored = PrivateFiles.readFile(directory, HexFormat.of().formatHex(keyDigest));
      byte[] content =
          Arrays.copyOf(stored, Math.max(0, stored.length - keyDigest.length - Integer.BYTES));
      return Arrays.equals(stored, encodeEntry(keyDigest, content))
          ? Optional.of(content)
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /**
   * Adds or replaces an entry atomically.
   *
   * @throws IOException if the directory cannot be written or another user owns it
   */
  public void put(String key, byte[] content) throws IOException {
    byte[] keyDigest = computeDigest(key);
    PrivateFiles.createDirectory(directory);
    Path temporaryFile = Files.createTempFile(directory, null, TEMPORARY_SUFFIX);
    try {
      Files.write(temporaryFile, encodeEntry(keyDigest, content));
      Path entry = directory.resolve(HexFormat.of().formatHex(keyDigest));
      Files.move(temporaryFile, entry, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporaryFile);
    }
    evictOldestEntries();
  }

  private void evictOldestEntries() throws IOException {
    // The times are read once, since other processes change them during the sort.
    record Entry(File file, long modifiedMillis) {}
    try (Stream<Path> paths = Files.list(directory)) {
      paths
          .map(Path::toFile)
          .filter(file -> file.getName().matches("\\p{XDigit}{64}|\\d+\\" + TEMPORARY_SUFFIX))
          .map(file -> new Entry(file, file.lastModified()))
          .sorted(Comparator.comparingLong(Entry::modifiedMillis).reversed())
          .skip(capacity)
          .map(Entry::file)
          .forEach(File::delete);
    }
  }

  private static byte[] computeDigest(String key) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] encodeEntry(byte[] keyDigest, byte[] content) {
    CRC32 checksum = new CRC32();
    checksum.update(content);
    return ByteBuffer.allocate(content.length + keyDigest.length + Integer.BYTES)
        .put(content)
        .put(keyDigest)
        .putInt((int) checksum.getValue())
        .array();
  }
}
