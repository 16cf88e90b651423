package grotto.prover.format.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import grotto.api.BadInputException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A file's format, detected from its first bytes and never from its name. */
public enum FileKind {
  ZKEY("a proving key (.zkey)", "zkey"),
  PREPARED("a prepared key (.prepared)", "GROTTOPK"),
  WTNS("a witness (.wtns)", "wtns"),
  R1CS("a constraint system (.r1cs)", "r1cs"),
  SYM("a symbol file (.sym)", "1,", "\u00ef\u00bb\u00bf1,"),
  PTAU("a powers-of-tau file (.ptau)", "ptau"),
  WASM("a WebAssembly module (.wasm)", "\0asm"),
  /** A bellperson {@code .params} or {@code .vk}. */
  BELLPERSON_KEY("a bellperson key (.params or .vk)"),
  /** One or more proofs of 192 bytes. */
  COMPRESSED_PROOFS("a list of 192-byte proofs"),
  AGGREGATE("a SnarkPack aggregate"),
  SRS("a SnarkPack SRS"),
  JSON("JSON text", "{", "[", "\u00ef\u00bb\u00bf", "\u00ff\u00fe", "\u00fe\u00ff"),
  LFS_POINTER("a Git LFS pointer (run 'git lfs pull')", "version https://git-lfs"),
  WEB_PAGE("a web page (a failed download?)", "<!", "<html", "<?xml"),
  GZIP("gzip-compressed (run 'gunzip' first)", "\u001f\u008b"),
  ARCHIVE(
      "a compressed archive (unpack it first)",
      "PK\3\4",
      "(\u00b5/\u00fd",
      "\u00fd7zXZ",
      "BZh",
      "7z\u00bc\u00af"),
  EMPTY("an empty file"),
  UNKNOWN("a file of an unknown kind");

  /** The prefix that detection reads. */
  static final int HEADER_BYTES = 256;

  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> magics;

  FileKind(String description, String... magics) {
    this.description = description;
    this.magics = List.of(magics);
  }

  /**
   * Detects the format of a regular file.
   *
   * @throws BadInputException if it cannot be read
   */
  public static FileKind of(Path file) {
    return InputFiles.read(file, FileKind::detect);
  }

  /** Detects the format of a file's content. */
  public static FileKind detect(MemorySegment bytes) {
    if (bytes.byteSize() == 0) {
      return EMPTY;
    }
    if (SnarkPackFiles.findRoundCount(bytes).isPresent()) {
      return AGGREGATE;
    }
    byte[] header = bytes.asSlice(0, Math.min(HEADER_BYTES, bytes.byteSize())).toArray(JAVA_BYTE);
    int start = 0;
    while (start < header.length && " \t\r\n".indexOf(header[start]) >= 0) {
      start++;
    }
    String text = new String(header, start, header.length - start, ISO_8859_1);
    // The first byte of an uncompressed point is below 0x1b; testing it first skips the arithmetic.
    if (header[0] >= 0 && header[0] < ' ' && ParamsFile.startsWithPoint(bytes)) {
      return BELLPERSON_KEY;
    }
    if (SnarkPackFiles.startsLikeSrs(bytes)) {
      return SRS;
    }
    return Arrays.stream(values())
        .filter(kind -> kind.magics.stream().anyMatch(text::startsWith))
        .findFirst()
        .orElse(CompressedProofsFile.matches(bytes) ? COMPRESSED_PROOFS : UNKNOWN);
  }

  /** Returns whether a prefix can start any binary input. */
  static boolean hasKnownHeader(MemorySegment prefix) {
    return detect(prefix) != UNKNOWN || CompressedPoints.hasCompressionFlag(prefix);
  }

  /** Returns the bytes that a binary file of this kind starts with. */
  byte[] getMagic() {
    return magics.getFirst().getBytes(ISO_8859_1);
  }

  /** Returns a message that {@code bytes} are not of this kind, and what they are. */
  public String describeMismatch(MemorySegment bytes) {
    FileKind actual = detect(bytes);
    return actual == UNKNOWN || actual == this
        ? "is not " + this
        : "is " + actual + ", not " + this;
  }

  /** Returns a phrase such as {@code a witness (.wtns)}. */
  @Override
  public String toString() {
    return description;
  }
}
