package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.BIG_ENDIAN;

import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.prover.format.internal.BinaryWriter;
import java.util.List;
import org.bouncycastle.crypto.digests.Blake2bDigest;

/** BLAKE2b-512 over snarkjs's encoding of points: big-endian, with infinity as all zeros. */
final class TranscriptHasher {
  static final int HASH_BYTES = 64;

  private final Blake2bDigest digest;

  TranscriptHasher() {
    this(new Blake2bDigest(HASH_BYTES * Byte.SIZE));
  }

  private TranscriptHasher(Blake2bDigest digest) {
    this.digest = digest;
  }

  TranscriptHasher copy() {
    return new TranscriptHasher(new Blake2bDigest(digest));
  }

  TranscriptHasher addBytes(byte[] bytes) {
    digest.update(bytes, 0, bytes.length);
    return this;
  }

  TranscriptHasher addCount(long count) {
    return addBytes(new BinaryWriter().u32BigEndian(count).toBytes());
  }

  TranscriptHasher addPoints(Point... points) {
    for (Point point : points) {
      addEncodedPoints(
          new BinaryWriter().points(BIG_ENDIAN, List.of(point)).toBytes(), point.group());
    }
    return this;
  }

  /** Adds points in the layout {@code BIG_ENDIAN}, clearing their infinity flags in place. */
  void addEncodedPoints(byte[] encoded, Group group) {
    for (int offset = 0, stride = group.pointBytes(); offset < encoded.length; offset += stride) {
      encoded[offset] &= 0x3f;
    }
    addBytes(encoded);
  }

  byte[] finish() {
    byte[] hash = new byte[HASH_BYTES];
    digest.doFinal(hash, 0);
    return hash;
  }
}
