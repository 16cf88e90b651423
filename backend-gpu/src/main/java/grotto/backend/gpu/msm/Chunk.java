package grotto.backend.gpu.msm;

import grotto.backend.gpu.driver.Buffer;

/**
 * Consecutive bases in one buffer.
 *
 * @param first the index of the first among all the bases
 * @param copies the number of shifted copies, as {@link Windows} describes
 */
record Chunk(Buffer points, long first, long size, int copies) {}
