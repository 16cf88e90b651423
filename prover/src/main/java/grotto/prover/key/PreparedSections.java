package grotto.prover.key;

import grotto.api.r1cs.MatrixId;
import org.jspecify.annotations.Nullable;

/**
 * The points of a prepared key, which replace the key's own H and L.
 *
 * @param fileName the {@code .prepared} file
 * @param l a point for every wire, public ones included
 * @param offsetMatrix the matrix whose {@link RowOffsets} are part of {@code l}, if any
 */
public record PreparedSections(
    String fileName, KeySection h, KeySection l, @Nullable MatrixId offsetMatrix) {}
