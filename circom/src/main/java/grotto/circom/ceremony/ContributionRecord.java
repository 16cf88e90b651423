package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.prover.format.internal.BinaryWriter;
import grotto.prover.format.internal.SegmentReader;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * One entry of a key's section 10: δ after a contribution, and a proof of knowledge of the secret x
 * that δ was multiplied by.
 *
 * @param base a random point of G1
 * @param scaledBase x·base
 * @param scaledChallenge x·{@link #deriveChallenge}, in G2
 * @param transcriptHash the hash of the earlier contributions, base and scaledBase
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or modified.
record ContributionRecord(
    Point delta,
    Point base,
    Point scaledBase,
    Point scaledChallenge,
    byte[] transcriptHash,
    String name,
    Optional<Beacon> beacon) {
  private static final int KIND_SECRET = 0;
  private static final int KIND_BEACON = 1;
  private static final int TAG_NAME = 1;
  private static final int TAG_BEACON_EXPONENT = 2;
  private static final int TAG_BEACON_HASH = 3;

  /** Reads an entry, and checks that its points are on the curve. */
  static ContributionRecord read(SegmentReader in, Curve curve, String label) {
    Point delta = in.readPoint("delta of " + label, curve.g1(), MONTGOMERY);
    String proofLabel = "a point of " + label;
    Point base = in.readPoint(proofLabel, curve.g1(), MONTGOMERY);
    Point scaledBase = in.readPoint(proofLabel, curve.g1(), MONTGOMERY);
    Point scaledChallenge = in.readPoint(proofLabel, curve.g2(), MONTGOMERY);
    byte[] transcriptHash = in.readSlice(TranscriptHasher.HASH_BYTES).toArray(JAVA_BYTE);
    long kind = in.readU32();
    var parameters = new SegmentReader(label, in.readSlice(in.readU32()));
    String name = "";
    int exponent = 0;
    String beaconHash = "";
    for (int previousTag = 0; parameters.remaining() > 0; ) {
      int tag = readByte(parameters);
      if (tag <= previousTag || tag > (kind == KIND_BEACON ? TAG_BEACON_HASH : TAG_NAME)) {
        throw new BadInputException(label + " has an unexpected parameter tag " + tag);
      }
      switch (tag) {
        case TAG_NAME -> name = new String(readByteString(parameters), UTF_8);
        case TAG_BEACON_EXPONENT -> exponent = readByte(parameters);
        default -> beaconHash = HexFormat.of().formatHex(readByteString(parameters));
      }
      previousTag = tag;
    }
    if (kind != KIND_SECRET && kind != KIND_BEACON) {
      throw new BadInputException(label + " has the unknown kind " + kind);
    }
    Optional<Beacon> beacon =
        kind == KIND_BEACON ? Optional.of(new Beacon(beaconHash, exponent)) : Optional.empty();
    return new ContributionRecord(
        delta, base, scaledBase, scaledChallenge, transcriptHash, name, beacon);
  }

  /** Returns the point of G2 that a transcript hash selects. */
  static Point deriveChallenge(Curve curve, byte[] transcriptHash) {
    return new Sampler(transcriptHash).nextPoint(curve.g2());
  }

  List<Point> listPoints() {
    return List.of(delta, base, scaledBase, scaledChallenge);
  }

  byte[] encode() {
    BinaryWriter parameters = new BinaryWriter();
    if (!name.isEmpty()) {
      appendByteString(parameters, TAG_NAME, name.getBytes(UTF_8));
    }
    if (beacon.isPresent()) {
      parameters.bytes(new byte[] {TAG_BEACON_EXPONENT, (byte) beacon.get().iterationExponent()});
      appendByteString(parameters, TAG_BEACON_HASH, beacon.get().decodeHash());
    }
    byte[] encodedParameters = parameters.toBytes();
    return new BinaryWriter()
        .points(MONTGOMERY, listPoints())
        .bytes(transcriptHash)
        .u32(beacon.isPresent() ? KIND_BEACON : KIND_SECRET)
        .u32(encodedParameters.length)
        .bytes(encodedParameters)
        .toBytes();
  }

  TranscriptHasher addTo(TranscriptHasher hasher) {
    return hasher.addPoints(delta, base, scaledBase, scaledChallenge).addBytes(transcriptHash);
  }

  Contribution toContribution() {
    String hash = HexFormat.of().formatHex(addTo(new TranscriptHasher()).finish());
    return new Contribution(hash, name, beacon);
  }

  private static int readByte(SegmentReader in) {
    return Byte.toUnsignedInt(in.readSlice(1).get(JAVA_BYTE, 0));
  }

  private static byte[] readByteString(SegmentReader in) {
    return in.readSlice(readByte(in)).toArray(JAVA_BYTE);
  }

  private static void appendByteString(BinaryWriter out, int tag, byte[] value) {
    out.bytes(new byte[] {(byte) tag, (byte) value.length}).bytes(value);
  }
}
