package grotto.circom.ceremony;

import grotto.api.internal.Parallel;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.BinaryWriter;
import grotto.prover.format.internal.InputFiles;
import java.lang.foreign.MemorySegment;

/** Appends sections to a file in circom's container format. */
final class SectionWriter {
  private static final long COPY_CHUNK_BYTES = 1 << 26;

  private final AtomicFile file;
  private long end;

  SectionWriter(AtomicFile file, BinaryWriter header) {
    this.file = file;
    append(header);
  }

  /** Copies mapped bytes to a file, releasing their pages as it goes. */
  static void copyBytes(MemorySegment bytes, AtomicFile file, long position) {
    Parallel.forRanges(
        bytes.byteSize(),
        COPY_CHUNK_BYTES,
        (from, to) -> {
          MemorySegment chunk = bytes.asSlice(from, to - from);
          file.write(position + from, chunk);
          InputFiles.releasePages(chunk);
        });
  }

  long getSize() {
    return end;
  }

  void append(BinaryWriter content) {
    byte[] bytes = content.toBytes();
    file.write(end, bytes);
    end += bytes.length;
  }

  /** Writes a section's header, and returns the position of its payload. */
  long reserveSection(int id, long length) {
    append(new BinaryWriter().section(id, length));
    end += length;
    return end - length;
  }

  void copySection(int id, MemorySegment payload) {
    copyBytes(payload, file, reserveSection(id, payload.byteSize()));
  }
}
