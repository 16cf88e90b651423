package grotto.circom.ceremony;

import grotto.api.backend.Reuse;
import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.circom.ceremony.PtauFile.Series;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.KeyLayout;
import grotto.prover.format.internal.KeyLayout.SectionRegion;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.VerifyingKey;
import grotto.prover.key.InputRows;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Writes the key with which a ceremony starts: that of a circuit, with γ = δ = 1. */
final class InitialKeyWriter {
  /** The six matrix products, of which the one in G2 costs as much as three. */
  private static final int TOTAL_COST = 8;

  private final WorkContext context;
  private final PtauFile ptau;
  private final Shape shape;
  private final long domainSize;
  private final MatrixMultiplier multiplier;
  private int completedCost;

  /** Checks that {@code ptau} suits {@code circuit}. */
  InitialKeyWriter(WorkContext context, Shape circuit, PtauFile ptau) {
    this.context = context;
    this.ptau = ptau;
    VerifyingKey.requireInputs(circuit.inputCount());
    Shape bound = InputRows.append(circuit);
    // snarkjs's smallest domain has two rows.
    shape =
        new Shape(
            bound.curve(),
            Math.max(2, bound.rows()),
            bound.inputCount(),
            bound.fieldWireMask(),
            bound.coefficients(),
            bound.blocks());
    domainSize = KeyFormat.domainSize(shape.curve(), shape.rows());
    ptau.requireCompatible(shape.curve(), domainSize);
    ptau.requirePrepared();
    multiplier = new MatrixMultiplier(context, shape);
  }

  ZkeyFile.Header getCounts() {
    return new ZkeyFile.Header(
        shape.curve(), (int) shape.wireCount(), shape.inputCount(), domainSize);
  }

  /** Writes the key, and returns its content, mapped in {@code arena}. */
  MemorySegment write(AtomicFile out, Arena arena) {
    Curve curve = shape.curve();
    var header =
        new KeyLayout.Header(
            ptau.getPowers(Series.ALPHA_TAU_G1).getPoint(0),
            ptau.getPowers(Series.BETA_TAU_G1).getPoint(0),
            ptau.betaG2,
            curve.g2().generator(),
            curve.g1().generator(),
            curve.g2().generator());
    KeyLayout.SectionRegions regions = KeyLayout.write(KeyFormat.ZKEY, shape, header, out);
    MemorySegment content = out.map(out.readBack(MemorySegment::byteSize), arena);
    CircuitHasher hasher = new CircuitHasher(context, header);

    // Sections 3 and 8 split one product over all wires. Section 5 is its scratch space.
    PointArray a = getPoints(content, regions.a());
    PointArray inputs = getPoints(content, regions.inputs());
    PointArray l = getPoints(content, regions.l());
    addProduct(a, MatrixId.A, Series.BETA_TAU_G1);
    addProduct(a, MatrixId.B, Series.ALPHA_TAU_G1);
    addProduct(a, MatrixId.C, Series.TAU_G1);
    movePoints(a.slice(0, inputs.size()), inputs);
    movePoints(a.slice(inputs.size(), l.size()), l);
    hasher.addArray(inputs);
    hasher.addVanishingBasis(ptau, domainSize);
    hasher.addArray(l);
    copyOddLagrangePoints(getPoints(content, regions.h()));

    addProduct(a, MatrixId.A, Series.TAU_G1);
    hasher.addArray(a);
    PointArray b1 = getPoints(content, regions.b1());
    addProduct(b1, MatrixId.B, Series.TAU_G1);
    hasher.addArray(b1);
    PointArray b2 = getPoints(content, regions.b2());
    addProduct(b2, MatrixId.B, Series.TAU_G2);
    hasher.addArray(b2);

    // The file ends with the hash and a contribution count of zero.
    content
        .asSlice(content.byteSize() - TranscriptHasher.HASH_BYTES - Integer.BYTES)
        .copyFrom(MemorySegment.ofArray(hasher.finish()));
    return content;
  }

  private void addProduct(PointArray out, MatrixId matrix, Series series) {
    ptau.getLagrangeBasis(series, domainSize)
        .consume(basis -> multiplier.addProduct(out, matrix, basis));
    completedCost += series == Series.TAU_G2 ? 3 : 1;
    context.progress().accept((double) completedCost / TOTAL_COST);
  }

  /** H[i] is point 2i + 1 of the Lagrange basis of twice the domain's size. */
  private void copyOddLagrangePoints(PointArray h) {
    PointSection basis = ptau.getLagrangeBasis(Series.TAU_G1, 2 * domainSize);
    int stride = h.group().pointBytes();
    basis.consumeChunks(
        2L * context.chunkSize(),
        (source, first) -> {
          PointArray target = h.slice(first / 2, source.size() / 2);
          Parallel.forRanges(
              target.size(),
              1 << 12,
              (from, to) -> {
                for (long i = from; i < to; i++) {
                  MemorySegment.copy(
                      source.bytes(), (2 * i + 1) * stride, target.bytes(), i * stride, stride);
                }
              });
          // No other step reads these points; loading them checks that they are on the curve.
          context.device().msm().load(target, Reuse.ONCE).close();
          InputFiles.releasePages(target.bytes());
        });
  }

  /** Copies {@code source} to {@code target}, and fills it with infinity. */
  private static void movePoints(PointArray source, PointArray target) {
    Parallel.forRanges(
        source.size(),
        1 << 16,
        (from, to) -> {
          MemorySegment bytes = source.slice(from, to - from).bytes();
          InputFiles.releasePages(target.slice(from, to - from).bytes().copyFrom(bytes));
          bytes.fill((byte) 0);
        });
  }

  private static PointArray getPoints(MemorySegment content, SectionRegion region) {
    long length = region.indices().cardinality() * region.group().pointBytes();
    return new PointArray(
        region.group(), region.layout(), content.asSlice(region.position(), length));
  }
}
