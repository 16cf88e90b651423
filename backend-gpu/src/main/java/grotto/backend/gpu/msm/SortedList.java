package grotto.backend.gpu.msm;

import grotto.backend.gpu.driver.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Entries in order of bucket; see {@code entries.h}.
 *
 * @param references null if entry i is point i
 */
record SortedList(Buffer points, @Nullable Buffer references, Buffer offsets) {}
