package grotto.prover.format.internal;

import grotto.api.BadInputException;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The numbered sections, in any order, of a file in circom's container format. */
public final class SectionTable {
  private static final int MAX_SECTIONS = 256;

  private final List<String> sectionNames;
  private final Map<Long, MemorySegment> sections = new HashMap<>();

  /**
   * Reads the table and checks it against the length of the file.
   *
   * @param sectionNames the names of sections 1, 2, ..., for messages
   */
  public SectionTable(
      MemorySegment bytes, FileKind kind, int maxVersion, List<String> sectionNames) {
    this.sectionNames = sectionNames;
    MemorySegment magic = MemorySegment.ofArray(kind.getMagic());
    if (bytes.byteSize() < 4 || bytes.asSlice(0, 4).mismatch(magic) >= 0) {
      throw new BadInputException(kind.describeMismatch(bytes));
    }
    SegmentReader file = new SegmentReader("the section table", bytes);
    file.readSlice(magic.byteSize());
    long version = file.readU32();
    if (version < 1 || version > maxVersion) {
      throw new BadInputException("format version " + version + " is not supported");
    }
    long count = file.readU32();
    if (count > MAX_SECTIONS) {
      throw new BadInputException(count + " sections exceed the limit of " + MAX_SECTIONS);
    }
    for (long index = 0; index < count; index++) {
      if (file.remaining() < Integer.BYTES + Long.BYTES) {
        throw new BadInputException("is truncated after " + index + " of " + count + " sections");
      }
      long id = file.readU32();
      if (sections.put(id, file.readSlice(formatName(id), file.readU64())) != null) {
        throw new BadInputException(formatName(id) + " appears twice");
      }
    }
  }

  public boolean hasSection(long id) {
    return sections.containsKey(id);
  }

  /** Returns a new reader at the start of section {@code id}. */
  public SegmentReader openSection(long id) {
    MemorySegment section = sections.get(id);
    if (section == null) {
      throw new BadInputException(formatName(id) + " is missing");
    }
    return new SegmentReader(formatName(id), section);
  }

  private String formatName(long id) {
    boolean known = id >= 1 && id <= sectionNames.size();
    return "section " + id + (known ? " (" + sectionNames.get((int) id - 1) + ")" : "");
  }
}
