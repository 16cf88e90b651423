package grotto.circom.ceremony;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.FalseStatementException;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.Reuse;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.internal.Parallel;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.key.Domain;
import grotto.prover.pairing.Subgroups;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * Verifies that a key is an initial key with its L and H points divided by δ. Each of those
 * sections is compared through one random linear combination, with error at most 2^-128.
 */
final class SectionVerifier {
  private static final int WEIGHT_BYTES = 16;
  private static final int WEIGHTS_PER_TASK = 1 << 12;
  private static final int MAX_SUBGROUP_BATCH_SIZE = 1 << 17;
  private static final long COMPARISON_CHUNK_BYTES = 1 << 24;

  private final WorkContext context;
  private final CeremonyKey key;

  SectionVerifier(WorkContext context, CeremonyKey key) {
    this.context = context;
    this.key = key;
  }

  void verify(CeremonyKey initial, PtauFile ptau) {
    if (key.getHeaderBeforeDelta().mismatch(initial.getHeaderBeforeDelta()) >= 0) {
      throw newRejection(ZkeyFile.HEADER, "differs from the initial key's: is the .ptau the same?");
    }
    requireIdentical(initial, ZkeyFile.PROTOCOL);
    // The coefficients come first: another circuit changes the points too.
    for (int id :
        List.of(ZkeyFile.RECORDS, ZkeyFile.INPUTS, ZkeyFile.A, ZkeyFile.B1, ZkeyFile.B2)) {
      requireIdentical(initial, id);
    }
    if (!Arrays.equals(key.circuitHash, initial.circuitHash)) {
      throw newRejection(ZkeyFile.CEREMONY, "has the hash of another circuit");
    }
    requireInSubgroup(ZkeyFile.L, key.l);
    requireInSubgroup(ZkeyFile.H, key.h);
    context.progress().accept(0.25);
    verifyL(initial);
    context.progress().accept(0.6);
    verifyH(ptau);
    context.progress().accept(1);
  }

  private void requireIdentical(CeremonyKey initial, int id) {
    MemorySegment actual = key.getSectionBytes(id);
    MemorySegment expected = initial.getSectionBytes(id);
    String reason = "differs from the initial key's";
    if (actual.byteSize() != expected.byteSize()) {
      throw newRejection(id, reason);
    }
    Parallel.forRanges(
        actual.byteSize(),
        COMPARISON_CHUNK_BYTES,
        (from, to) -> {
          if (MemorySegment.mismatch(actual, from, to, expected, from, to) >= 0) {
            throw newRejection(id, reason);
          }
          InputFiles.releasePages(actual.asSlice(from, to - from));
          InputFiles.releasePages(expected.asSlice(from, to - from));
        });
  }

  /** The pairing ignores a cofactor component, so the combinations below cannot detect one. */
  private void requireInSubgroup(int id, PointSection section) {
    if (key.curve.family() == Curve.Family.BN) {
      return;
    }
    section.consumeChunks(
        Math.min(context.chunkSize(), MAX_SUBGROUP_BATCH_SIZE),
        (chunk, first) -> {
          Point[] points = new Point[(int) chunk.size()];
          Parallel.forRanges(
              points.length,
              WEIGHTS_PER_TASK,
              (from, to) -> {
                for (int i = (int) from; i < to; i++) {
                  points[i] = chunk.get(i);
                }
              });
          OptionalInt outside = Subgroups.findFirstOutside(Arrays.asList(points));
          if (outside.isPresent()) {
            throw newRejection(
                id, "has point " + (first + outside.getAsInt()) + " outside the subgroup");
          }
        });
  }

  private void verifyL(CeremonyKey initial) {
    List<Point> actual = new ArrayList<>();
    List<Point> expected = new ArrayList<>();
    for (long first = 0; first < key.l.size(); first += context.chunkSize()) {
      long size = Math.min(context.chunkSize(), key.l.size() - first);
      try (Arena arena = Arena.ofShared()) {
        MemorySegment weights = drawWeights(size, arena);
        key.l.slice(first, size).consume(points -> actual.add(computeMsm(points, weights)));
        initial.l.slice(first, size).consume(points -> expected.add(computeMsm(points, weights)));
      }
    }
    requireDividedByDelta(ZkeyFile.L, sumPoints(actual), sumPoints(expected));
  }

  /**
   * For a random f of degree n - 2, Σ (Z·f)(gω^i)·δ·H[i] must be (Z·f)(τ), where Z(gω^i) = -2.
   * Proofs need no higher degree, and a key that passed through bellman's format lacks it.
   */
  private void verifyH(PtauFile ptau) {
    Domain domain = KeyFormat.ZKEY.domain(key.curve, key.h.size());
    List<Point> actual = new ArrayList<>();
    List<Point> expected = new ArrayList<>();
    try (Vector polynomial = context.device().allocate(key.curve, domain.size())) {
      VanishingBasis.forEachChunk(
          context,
          ptau,
          domain.size(),
          domain.size() - 1,
          MONTGOMERY,
          (points, first) -> {
            try (Arena arena = Arena.ofShared()) {
              MemorySegment coefficients = drawWeights(points.size(), arena);
              polynomial.write(first, coefficients);
              expected.add(computeMsm(points, coefficients));
            }
          });
      context.device().ntt().evaluate(polynomial, domain.root(), domain.oddRoot());
      key.h.consumeChunks(
          context.chunkSize(),
          (points, first) -> {
            try (Arena arena = Arena.ofShared()) {
              MemorySegment values = arena.allocate(points.size() * SCALAR_BYTES, Long.BYTES);
              polynomial.read(first, values);
              actual.add(computeMsm(points, values));
            }
          });
    }
    requireDividedByDelta(ZkeyFile.H, sumPoints(actual).twice().negate(), sumPoints(expected));
  }

  private static MemorySegment drawWeights(long count, Arena arena) {
    MemorySegment weights = arena.allocate(count * SCALAR_BYTES, Long.BYTES);
    Parallel.forRanges(
        count,
        WEIGHTS_PER_TASK,
        (from, to) -> {
          byte[] random = Sampler.createRandom("").nextBytes((int) (to - from) * WEIGHT_BYTES);
          for (int i = 0; i < to - from; i++) {
            MemorySegment.copy(
                random,
                i * WEIGHT_BYTES,
                weights,
                JAVA_BYTE,
                (from + i) * SCALAR_BYTES,
                WEIGHT_BYTES);
          }
        });
    return weights;
  }

  private Point computeMsm(PointArray points, MemorySegment weights) {
    Device device = context.device();
    try (Bases bases = device.msm().load(points, Reuse.ONCE);
        Vector scalars = device.allocate(key.curve, points.size())) {
      scalars.write(0, weights);
      return device.msm().sum(bases, scalars);
    }
  }

  private Point sumPoints(List<Point> points) {
    return points.stream().reduce(key.curve.g1().infinity(), Point::add);
  }

  private void requireDividedByDelta(int id, Point actual, Point initial) {
    if (!Ratios.areEqual(actual, initial, key.curve.g2().generator(), key.delta2)) {
      throw newRejection(id, "is not the initial key's section divided by delta");
    }
  }

  private FalseStatementException newRejection(int id, String reason) {
    return new FalseStatementException(
        key.path + ": " + key.file.sections().openSection(id).name() + " " + reason);
  }
}
