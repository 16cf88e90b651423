package grotto.prover.setup;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.PointArray;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.ParamsFile;
import grotto.prover.format.internal.PreparedFile;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.key.RowOffsets;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Writes {@code KEY.prepared} beside a proving key, from public data alone. With it a proof needs
 * four transforms instead of six, and its H MSM skips the rows that are zero. {@code Zkey.open} and
 * {@code Params.open} use the file when it is there.
 */
public final class KeyPreparation {
  private KeyPreparation() {}

  /**
   * Prepares a key. The file appears whole or not at all. While it is written, its directory also
   * holds a temporary file of one point for each row of the domain.
   *
   * @param circuit the key's constraints, with their C matrix
   * @param progress receives the completed fraction, from any thread
   * @return the path of the prepared file
   * @throws BadInputException if the key is corrupt or is for another circuit
   * @throws BackendException if the device fails or the disk lacks the space
   */
  public static Path write(
      Shape circuit, KeyFormat format, Path keyFile, Device device, DoubleConsumer progress) {
    if (!circuit.hasC()) {
      throw new IllegalArgumentException("circuit has no C matrix, which preparing needs");
    }
    Path file = PreparedFile.pathFor(keyFile);
    try (ProvingKey key = openPlainKey(keyFile, format, circuit);
        AtomicFile out = AtomicFile.create(file);
        AtomicFile temporary = AtomicFile.create(file)) {
      var layout = PreparedFile.Layout.of(key);
      long scratchBytes = key.domainSize() * key.curve().g1().pointBytes();
      out.requireFreeSpace(layout.fileBytes() + scratchBytes);
      if (format == KeyFormat.ZKEY) {
        requireSameRows(keyFile, key.shape(), device);
      }
      MatrixId offsetMatrix = RowOffsets.selectMatrix(key.shape()).orElse(null);
      try (Arena mapping = Arena.ofShared()) {
        MemorySegment content = out.map(layout.fileBytes(), mapping);
        var scratch =
            new PointArray(
                key.curve().g1(),
                PointArray.Layout.MONTGOMERY,
                temporary.map(scratchBytes, mapping));
        new PointPreparation(key, offsetMatrix, device, scratch, progress)
            .compute(layout.hPoints(content), layout.lPoints(content));
      } catch (InvalidPointException e) {
        key.sections().h().check(false);
        key.sections().l().check(false);
        throw new BackendException(
            device.info().name() + " computed a point that is off the curve", e);
      }
      PreparedFile.writeHeader(out, key, offsetMatrix);
      out.commit();
    }
    return file;
  }

  /** Opens a key without any prepared file. */
  static ProvingKey openPlainKey(Path file, KeyFormat format, Shape circuit) {
    return InputFiles.open(
        file,
        (bytes, arena) ->
            format == KeyFormat.ZKEY
                ? new ZkeyFile(bytes).toKey(file, circuit, arena)
                : new ParamsFile(bytes).toKey(file, circuit, arena));
  }

  /** Compares a .zkey's own A and B with the circuit's, by a random combination of their rows. */
  private static void requireSameRows(Path keyFile, Shape circuit, Device device) {
    PrimeField fr = circuit.curve().fr();
    try (ProvingKey key =
            InputFiles.open(
                keyFile, (bytes, arena) -> new ZkeyFile(bytes).toKey(keyFile, null, arena));
        Arena arena = Arena.ofShared();
        Vector weights = device.allocate(key.curve(), key.domainSize())) {
      device.vectors().powers(weights, fr.one(), fr.random(new SecureRandom()));
      MemorySegment rowWeights = arena.allocate(key.domainSize() * SCALAR_BYTES, Long.BYTES);
      weights.read(0, rowWeights);
      MemorySegment expected = arena.allocate(key.wireCount() * SCALAR_BYTES, Long.BYTES);
      MemorySegment actual = arena.allocate(key.wireCount() * SCALAR_BYTES, Long.BYTES);
      for (MatrixId matrix : List.of(MatrixId.A, MatrixId.B)) {
        new WirePolynomials(key.shape(), rowWeights).addTo(expected, matrix);
        new WirePolynomials(circuit, rowWeights).addTo(actual, matrix);
        long offset = expected.mismatch(actual);
        if (offset >= 0) {
          throw new BadInputException(
              "%s: is for another circuit: the terms of wire %s in matrix %s differ"
                  .formatted(keyFile, offset / SCALAR_BYTES, matrix));
        }
      }
    }
  }
}
