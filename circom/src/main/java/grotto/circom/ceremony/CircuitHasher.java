package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.BIG_ENDIAN;
import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.curve.PointArray;
import grotto.prover.format.internal.KeyLayout;
import java.lang.foreign.Arena;

/** Computes the circuit hash, which binds a ceremony's contributions to its initial key. */
final class CircuitHasher {
  /** snarkjs hashes the H points in whole blocks of this size, once they fill one. */
  private static final long H_BLOCK_SIZE = 1 << 14;

  private static final int POINTS_PER_UPDATE = 1 << 10;

  private final WorkContext context;
  private final TranscriptHasher hasher = new TranscriptHasher();

  CircuitHasher(WorkContext context, KeyLayout.Header header) {
    this.context = context;
    hasher.addPoints(
        header.alpha(),
        header.beta1(),
        header.beta2(),
        header.gamma(),
        header.delta1(),
        header.delta2());
  }

  /** Adds a count and points. Adding infinity on the device converts them to the hashed layout. */
  void addArray(PointArray points) {
    hasher.addCount(points.size());
    try (Arena arena = Arena.ofShared()) {
      PointArray zeros = context.allocateChunk(points.group(), MONTGOMERY, points.size(), arena);
      PointArray buffer = context.allocateChunk(points.group(), BIG_ENDIAN, points.size(), arena);
      new PointSection("the new key", points)
          .consumeChunks(
              context.chunkSize(),
              (chunk, _) -> {
                PointArray encoded = buffer.slice(0, chunk.size());
                context.device().pointVectors().add(encoded, chunk, zeros.slice(0, chunk.size()));
                addEncodedPoints(encoded);
              });
    }
  }

  /** Adds the H points in the monomial basis, in which the hash covers them. */
  void addVanishingBasis(PtauFile ptau, long domainSize) {
    hasher.addCount(domainSize - 1);
    long count = domainSize > H_BLOCK_SIZE ? domainSize : domainSize - 1;
    boolean overreads = count == 1L << ptau.power;
    VanishingBasis.forEachChunk(
        context,
        ptau,
        domainSize,
        overreads ? count - 1 : count,
        BIG_ENDIAN,
        (chunk, _) -> addEncodedPoints(chunk));
    if (overreads) {
      hasher.addPoints(OverreadPoint.compute(ptau));
    }
  }

  byte[] finish() {
    return hasher.finish();
  }

  private void addEncodedPoints(PointArray points) {
    for (long from = 0; from < points.size(); from += POINTS_PER_UPDATE) {
      PointArray part = points.slice(from, Math.min(POINTS_PER_UPDATE, points.size() - from));
      hasher.addEncodedPoints(part.bytes().toArray(JAVA_BYTE), points.group());
    }
  }
}
