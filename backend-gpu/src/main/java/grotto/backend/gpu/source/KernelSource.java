package grotto.backend.gpu.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import grotto.api.curve.Curve;
import grotto.api.field.Field;
import grotto.backend.gpu.driver.DeviceProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A kernel source file, specialized for a field and a device. */
public record KernelSource(KernelFile file, @Nullable Field field, DeviceProperties properties) {
  private static final Pattern INCLUDE = Pattern.compile("(?m)^#include \"(.+)\"$");
  private static final String GENERATED = "carry_chains.h";
  private static final String SCALAR_PARTS = "scalar_parts.h";
  private static final int HOST_GROUP_SIZE = 32;
  private static final int REGISTERS_PER_UNIT = 65_536;

  /** Returns log2 of the scalars in each buffer of an array; see {@code scalars.h}. */
  public static int scalarPartBits(DeviceProperties properties) {
    long scalars = properties.maxAllocationBytes() / Curve.SCALAR_BYTES;
    int bits = Long.numberOfTrailingZeros(Long.highestOneBit(scalars));
    // No vector is longer than 2^30, so from there one buffer always suffices.
    return bits >= 30 ? 31 : bits;
  }

  /** Returns the work-group size: a power of two that the device supports. */
  public int groupSize() {
    long size = isOnHost() ? HOST_GROUP_SIZE : file.groupSize;
    size = Math.min(size, properties.sharedMemoryBytes() / Math.max(1, file.sharedBytesPerThread));
    return Integer.highestOneBit((int) Math.min(size, properties.maxWorkGroupSize()));
  }

  /** Returns the register limit per thread. */
  public int registers() {
    if (file.registers != 0) {
      return file.registers;
    }
    return coordinateBytes() <= 32 ? 128 : coordinateBytes() <= 48 ? 168 : 255;
  }

  /** Returns the number of threads that are resident on the device at full occupancy. */
  public int residentThreads() {
    int groups = isOnHost() ? 1 : REGISTERS_PER_UNIT / registers() / groupSize();
    return properties.computeUnitCount() * groups * groupSize();
  }

  /** Returns the complete source text. */
  public String generateText() {
    StringBuilder text = new StringBuilder();
    text.append("#define GROUP_SIZE ").append(groupSize());
    text.append("\n#define REGISTERS ").append(registers());
    text.append("\n#define INLINE_PRODUCTS ").append(inlinesProducts() ? 1 : 0);
    text.append(
        switch (properties.kind()) {
          case PTX -> "\n#define PTX\n";
          case HOST -> "\n#define ON_HOST\n";
          case PORTABLE -> "\n";
        });
    if (field != null) {
      text.append("#define DEGREE ").append(field.degree()).append('\n');
      text.append(Modulus.of(field.prime()).definitions());
    }
    String name = file.name().toLowerCase(Locale.ROOT) + ".c";
    return text.append(expandIncludes(name, new HashSet<>())).toString();
  }

  /** A loop of more than about 50 KiB exceeds the instruction cache. */
  private boolean inlinesProducts() {
    return switch (file) {
      case CODEC, REDUCE, MULTIPLES, RECODE, BATCH_AFFINE, SCALAR_MULTIPLY -> false;
      case ACCUMULATE -> coordinateBytes() <= 32;
      default -> field == null || field.degree() == 1;
    };
  }

  private int coordinateBytes() {
    return requireNonNull(field).degree() * field.prime().byteLength();
  }

  private boolean isOnHost() {
    return properties.kind() == DeviceProperties.Kind.HOST;
  }

  /** Returns a file with its includes expanded, or an empty string if it is already included. */
  private String expandIncludes(String name, Set<String> included) {
    if (!included.add(name)) {
      return "";
    }
    if (name.equals(SCALAR_PARTS)) {
      return "#define PART_BITS " + scalarPartBits(properties);
    }
    if (name.equals(GENERATED)) {
      return properties.kind() == DeviceProperties.Kind.PTX
          ? new CarryChains(Modulus.of(requireNonNull(field).prime())).generateHeader()
          : "";
    }
    try {
      String text = Resources.toString(requireNonNull(KernelSource.class.getResource(name)), UTF_8);
      return INCLUDE
          .matcher(text)
          .replaceAll(match -> Matcher.quoteReplacement(expandIncludes(match.group(1), included)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return field == null
        ? file.name()
        : file + " for " + field.degree() + " x " + field.prime().modulus().bitLength() + " bits";
  }
}
