package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;

import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.circom.ceremony.PtauFile.Series;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.groth16.KeyFormat;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;

/** Adds to a {@code .ptau} the Lagrange basis of every domain size: an inverse NTT of points. */
final class PtauPreparation {
  private final WorkContext context;
  private final PtauFile ptau;
  private double completedCost;

  PtauPreparation(WorkContext context, PtauFile ptau) {
    this.context = context;
    this.ptau = ptau;
  }

  void write(AtomicFile out) {
    InputFiles.withErrorContext(
        ptau.path, () -> KeyFormat.domainSize(ptau.curve, 1L << ptau.power));
    long lagrangeBytes = Stream.of(Series.values()).mapToLong(this::countBytes).sum();
    // The powers take half the space of their bases.
    out.requireFreeSpace(lagrangeBytes + lagrangeBytes / 2);
    var writer = new SectionWriter(out, PtauFile.encodePreparedHeader(ptau.curve, ptau.power));
    for (int id = PtauFile.HEADER + 1; id <= PtauFile.CONTRIBUTIONS; id++) {
      writer.copySection(id, ptau.getSectionBytes(id));
    }
    for (Series series : Series.values()) {
      long position = writer.reserveSection(series.lagrangeId, countBytes(series));
      try (Arena mapping = Arena.ofShared()) {
        MemorySegment bytes = out.map(writer.getSize(), mapping).asSlice(position);
        computeBases(
            series, new PointArray(series.getGroup(ptau.curve), MONTGOMERY, bytes), lagrangeBytes);
      }
    }
  }

  /**
   * Only the largest basis needs full-width multiplications by 1/size. The others double its scaled
   * powers, so it is transformed last. A missing last power counts as infinity.
   */
  private void computeBases(Series series, PointArray bases, long totalCost) {
    PrimeField fr = ptau.curve.fr();
    long maxSize = series.getMaxBasisSize(ptau.power);
    PointArray largest = bases.slice(maxSize - 1, maxSize);
    PointSection powers = ptau.getPowers(series);
    scale(largest, powers, fr.of(maxSize).inverse());
    for (long size = 1; size <= maxSize; size *= 2) {
      PointArray basis = bases.slice(size - 1, size);
      if (size < maxSize) {
        scale(
            basis, new PointSection(powers.name(), largest.slice(0, size)), fr.of(maxSize / size));
      }
      Element root = KeyFormat.ZKEY.root(ptau.curve, size);
      context.device().pointVectors().transform(basis, basis, root.inverse());
      InputFiles.releasePages(basis.bytes());
      completedCost += (double) basis.bytes().byteSize();
      context.progress().accept(completedCost / (double) totalCost);
    }
  }

  private void scale(PointArray out, PointSection source, Element factor) {
    long capacity = Math.min(context.chunkSize(), source.size());
    try (var scaler = new UniformScaler(context.device(), factor, capacity)) {
      source.consumeChunks(
          capacity, (chunk, first) -> scaler.scale(out.slice(first, chunk.size()), chunk));
    }
  }

  private long countBytes(Series series) {
    return series.countLagrangePoints(ptau.power) * series.getGroup(ptau.curve).pointBytes();
  }
}
