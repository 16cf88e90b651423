package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.BadInputException;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.BinaryWriter;
import grotto.prover.format.internal.FileKind;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.pairing.Subgroups;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Multiplies a key's δ by a secret, divides its L and H points by it, and appends the proof. */
final class ContributionWriter {
  private final WorkContext context;
  private final CeremonyKey key;
  private long scaledCount;

  ContributionWriter(WorkContext context, CeremonyKey key) {
    this.context = context;
    this.key = key;
    if (key.delta1.isInfinity() || !Subgroups.isInSubgroup(key.delta1)) {
      throw new BadInputException(key.path + ": delta in G1 does not generate the subgroup");
    }
  }

  /** Writes the new key, with the secret drawn from {@code sampler}. */
  Transcript write(AtomicFile out, Sampler sampler, String name, Optional<Beacon> beacon) {
    Element secret = sampler.nextElement(key.curve.fr());
    ContributionRecord record = prove(secret, sampler.nextPoint(key.curve.g1()), name, beacon);
    out.requireFreeSpace(
        IntStream.rangeClosed(ZkeyFile.PROTOCOL, ZkeyFile.CEREMONY)
            .mapToLong(id -> key.getSectionBytes(id).byteSize())
            .sum());
    BinaryWriter header =
        new BinaryWriter()
            .bytes(key.getHeaderBeforeDelta().toArray(JAVA_BYTE))
            .points(MONTGOMERY, List.of(record.delta(), key.delta2.multiply(secret)));
    var writer =
        new SectionWriter(
            out,
            BinaryWriter.container(FileKind.ZKEY, 1, ZkeyFile.CEREMONY)
                .section(ZkeyFile.PROTOCOL, new BinaryWriter().u32(ZkeyFile.GROTH16))
                .section(ZkeyFile.HEADER, header));
    for (int id = ZkeyFile.INPUTS; id <= ZkeyFile.B2; id++) {
      writer.copySection(id, key.getSectionBytes(id));
    }
    writeScaled(out, writer, ZkeyFile.L, key.l, secret.inverse());
    writeScaled(out, writer, ZkeyFile.H, key.h, secret.inverse());
    MemorySegment earlierRecords =
        key.getSectionBytes(ZkeyFile.CEREMONY).asSlice(TranscriptHasher.HASH_BYTES + Integer.BYTES);
    writer.append(
        new BinaryWriter()
            .section(
                ZkeyFile.CEREMONY,
                new BinaryWriter()
                    .bytes(key.circuitHash)
                    .u32(key.records.size() + 1L)
                    .bytes(earlierRecords.toArray(JAVA_BYTE))
                    .bytes(record.encode())));
    return out.readBack(bytes -> CeremonyKey.parse(key.path, bytes).toTranscript());
  }

  private ContributionRecord prove(
      Element secret, Point base, String name, Optional<Beacon> beacon) {
    TranscriptHasher hasher = new TranscriptHasher().addBytes(key.circuitHash);
    key.records.forEach(record -> record.addTo(hasher));
    Point scaledBase = base.multiply(secret);
    byte[] transcriptHash = hasher.addPoints(base, scaledBase).finish();
    return new ContributionRecord(
        key.delta1.multiply(secret),
        base,
        scaledBase,
        ContributionRecord.deriveChallenge(key.curve, transcriptHash).multiply(secret),
        transcriptHash,
        name,
        beacon);
  }

  private void writeScaled(
      AtomicFile out, SectionWriter writer, int id, PointSection section, Element factor) {
    Group g1 = key.curve.g1();
    long position = writer.reserveSection(id, section.size() * g1.pointBytes());
    try (Arena arena = Arena.ofShared();
        var scaler =
            new UniformScaler(
                context.device(), factor, Math.min(context.chunkSize(), section.size()))) {
      PointArray buffer = context.allocateChunk(g1, MONTGOMERY, section.size(), arena);
      section.consumeChunks(
          context.chunkSize(),
          (chunk, first) -> {
            PointArray scaled = buffer.slice(0, chunk.size());
            scaler.scale(scaled, chunk);
            out.write(position + first * g1.pointBytes(), scaled.bytes());
            scaledCount += chunk.size();
            context
                .progress()
                .accept((double) scaledCount / (double) (key.l.size() + key.h.size()));
          });
    }
  }
}
