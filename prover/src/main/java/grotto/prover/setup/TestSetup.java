package grotto.prover.setup;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.KeyLayout;
import grotto.prover.format.internal.ParamsFile;
import grotto.prover.format.internal.PreparedFile;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.VerifyingKey;
import grotto.prover.key.Domain;
import grotto.prover.key.InputRows;
import grotto.prover.key.RowOffsets;
import grotto.prover.setup.PointWriter.Term;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * Makes a proving key from secrets that one process draws and discards. Whoever can read that
 * process's memory could forge proofs, so the key is for tests; deployment needs a ceremony.
 */
public final class TestSetup {
  private record Secrets(Element tau, Element alpha, Element beta, Element gamma, Element delta) {
    static Secrets draw(PrimeField fr) {
      SecureRandom random = new SecureRandom();
      return new Secrets(
          fr.random(random),
          fr.random(random),
          fr.random(random),
          fr.random(random),
          fr.random(random));
    }
  }

  /** A scalar for each row, and the values at τ of each wire's three polynomials. */
  private record Buffers(MemorySegment byRow, MemorySegment u, MemorySegment v, MemorySegment w) {}

  private final Shape shape;
  private final Curve curve;
  private final KeyFormat format;
  private final Device device;
  private final long domainSize;
  private final Secrets secrets;

  private TestSetup(Shape circuit, KeyFormat format, Device device) {
    if (!circuit.hasC()) {
      throw new IllegalArgumentException("circuit has no C matrix, which a setup needs");
    }
    VerifyingKey.requireInputs(circuit.inputCount());
    this.shape = InputRows.append(circuit);
    this.curve = circuit.curve();
    this.format = format;
    this.device = device;
    domainSize = KeyFormat.domainSize(curve, shape.rows());
    secrets = Secrets.draw(curve.fr());
  }

  /**
   * Writes a key, which appears whole or not at all. The transforms and multiplications run on the
   * device. The host needs 96 bytes for each wire and 32 for each row of the domain.
   *
   * @throws grotto.api.BadInputException if the file cannot be made, or the circuit is too large
   * @throws grotto.api.BackendException if the device fails or the disk is full
   */
  public static VerifyingKey write(Shape circuit, KeyFormat format, Path file, Device device) {
    return write(circuit, format, file, device, _ -> {});
  }

  /** Like the other {@code write}, and reports the completed fraction, from any thread. */
  public static VerifyingKey write(
      Shape circuit, KeyFormat format, Path file, Device device, DoubleConsumer progress) {
    return new TestSetup(circuit, format, device).write(circuit, file, false, progress);
  }

  /**
   * Like {@code write}, and also writes the file that {@link KeyPreparation} would, from the
   * secrets and in a small part of its time.
   */
  public static VerifyingKey writeWithPreparedFile(
      Shape circuit, KeyFormat format, Path file, Device device, DoubleConsumer progress) {
    return new TestSetup(circuit, format, device).write(circuit, file, true, progress);
  }

  private VerifyingKey write(Shape circuit, Path file, boolean prepares, DoubleConsumer progress) {
    try (AtomicFile out = AtomicFile.create(file);
        Arena arena = Arena.ofShared()) {
      KeyLayout.SectionRegions regions = KeyLayout.write(format, shape, createHeader(), out);
      var layout = new PreparedFile.Layout(curve, domainSize, shape.wireCount());
      long totalBytes = countBytes(regions) + (prepares ? layout.fileBytes() : 0);
      out.requireFreeSpace(totalBytes);
      AtomicLong writtenBytes = new AtomicLong();
      LongConsumer onWritten =
          bytes -> progress.accept((double) writtenBytes.addAndGet(bytes) / (double) totalBytes);

      Buffers buffers = allocateBuffers(arena);
      writeSections(new PointWriter(device, out, onWritten), regions, buffers);
      VerifyingKey key =
          out.readBack(
              bytes ->
                  format == KeyFormat.ZKEY
                      ? new ZkeyFile(bytes).verifyingKey()
                      : new ParamsFile(bytes).verifyingKey());
      out.commit();
      if (prepares) {
        writePreparedFile(circuit, file, buffers, onWritten);
      }
      return key;
    }
  }

  private Buffers allocateBuffers(Arena arena) {
    // An arena zeroes memory on the allocating thread, at about 2 GiB a second.
    MemorySegment[] buffers = new MemorySegment[4];
    Parallel.forRanges(
        buffers.length,
        1,
        (i, _) ->
            buffers[(int) i] =
                arena.allocate(
                    (i == 0 ? domainSize : shape.wireCount()) * SCALAR_BYTES, Long.BYTES));
    return new Buffers(buffers[0], buffers[1], buffers[2], buffers[3]);
  }

  private void writeSections(
      PointWriter writer, KeyLayout.SectionRegions regions, Buffers buffers) {
    Element one = curve.fr().one();
    compute(buffers.byRow(), this::fillLagrangeBasis);
    WirePolynomials polynomials = new WirePolynomials(shape, buffers.byRow());
    polynomials.addTo(buffers.u(), MatrixId.A);
    polynomials.addTo(buffers.v(), MatrixId.B);
    polynomials.addTo(buffers.w(), MatrixId.C);
    Domain domain = format.domain(curve, domainSize);
    compute(
        buffers.byRow(),
        h -> format.quotientStrategy().fillBasis(device, domain, secrets.tau(), h));

    writer.write(regions.inputs(), combineWires(buffers, secrets.gamma().inverse()));
    writer.write(regions.h(), List.of(new Term(secrets.delta().inverse(), buffers.byRow())));
    writer.write(regions.l(), combineWires(buffers, secrets.delta().inverse()));
    writer.write(regions.a(), List.of(new Term(one, buffers.u())));
    writer.write(regions.b1(), List.of(new Term(one, buffers.v())));
    writer.write(regions.b2(), List.of(new Term(one, buffers.v())));
  }

  private void writePreparedFile(
      Shape circuit, Path keyFile, Buffers buffers, LongConsumer onWritten) {
    try (ProvingKey key = KeyPreparation.openPlainKey(keyFile, format, circuit);
        AtomicFile out = AtomicFile.create(PreparedFile.pathFor(keyFile))) {
      // The public wires have no L points of their own, so their corrections stand alone.
      long publicBytes = (long) shape.inputCount() * SCALAR_BYTES;
      Stream.of(buffers.u(), buffers.v(), buffers.w())
          .forEach(scalars -> scalars.asSlice(0, publicBytes).fill((byte) 0));
      MatrixId offsetMatrix = RowOffsets.selectMatrix(shape).orElse(null);
      new PreparedLogarithms(device, shape, format, key.domain(), offsetMatrix)
          .compute(secrets.tau(), buffers.byRow(), buffers.w());

      var layout = PreparedFile.Layout.of(key);
      PointWriter writer = new PointWriter(device, out, onWritten);
      writer.write(layout.h(), List.of(new Term(secrets.delta().inverse(), buffers.byRow())));
      writer.write(layout.l(), combineWires(buffers, secrets.delta().inverse()));
      PreparedFile.writeHeader(out, key, offsetMatrix);
      out.commit();
    }
  }

  private KeyLayout.Header createHeader() {
    return new KeyLayout.Header(
        curve.g1().generator().multiply(secrets.alpha()),
        curve.g1().generator().multiply(secrets.beta()),
        curve.g2().generator().multiply(secrets.beta()),
        curve.g2().generator().multiply(secrets.gamma()),
        curve.g1().generator().multiply(secrets.delta()),
        curve.g2().generator().multiply(secrets.delta()));
  }

  /** L[i](τ) is the i-th coefficient of the polynomial that takes the value τ^k at ω^k. */
  private void fillLagrangeBasis(Vector out) {
    device.vectors().powers(out, curve.fr().one(), secrets.tau());
    device.ntt().interpolate(out, format.root(curve, domainSize), curve.fr().one());
  }

  /** (β·u + α·v + w) times a factor. */
  private List<Term> combineWires(Buffers buffers, Element factor) {
    return List.of(
        new Term(secrets.beta().multiply(factor), buffers.u()),
        new Term(secrets.alpha().multiply(factor), buffers.v()),
        new Term(factor, buffers.w()));
  }

  private void compute(MemorySegment result, Consumer<Vector> onDevice) {
    try (Vector vector = device.allocate(curve, domainSize)) {
      onDevice.accept(vector);
      vector.read(0, result);
    }
  }

  private static long countBytes(KeyLayout.SectionRegions regions) {
    return Stream.of(
            regions.inputs(), regions.h(), regions.l(), regions.a(), regions.b1(), regions.b2())
        .mapToLong(region -> region.indices().cardinality() * region.group().pointBytes())
        .sum();
  }
}
