package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.BadInputException;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.prover.aggregation.Claims.Commitment;
import grotto.prover.aggregation.Claims.Round;
import grotto.prover.format.InputSource;
import grotto.prover.format.internal.BinaryWriter;
import grotto.prover.format.internal.FileKind;
import grotto.prover.format.internal.SegmentReader;
import grotto.prover.format.internal.SnarkPackFiles;
import grotto.prover.pairing.Gt;
import grotto.prover.pairing.Points;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An immutable SnarkPack aggregate of 2^k proofs. It takes 2,260 + 2,976·k bytes. */
public final class AggregateProof {
  /** One point for each commitment key: the folded keys, or their KZG openings. */
  record KeyPoints(Point v1, Point v2, Point w1, Point w2) {
    List<Point> toList() {
      return List.of(v1, v2, w1, w2);
    }
  }

  /** The vectors after the last round, when each has one element. */
  record Folded(Point a, Point b, Point c, KeyPoints keys) {
    List<Point> getProofPoints() {
      return List.of(a, b, c);
    }
  }

  final Claims claims;
  final List<Round> rounds;
  final Folded folded;
  final KeyPoints openings;

  AggregateProof(Claims claims, List<Round> rounds, Folded folded, KeyPoints openings) {
    this.claims = claims;
    this.rounds = List.copyOf(rounds);
    this.folded = folded;
    this.openings = openings;
  }

  /**
   * Decodes bellperson's encoding.
   *
   * @throws BadInputException if the length is wrong, or an element is non-canonical or outside its
   *     subgroup
   */
  public static AggregateProof decode(byte[] bytes) {
    return parse(MemorySegment.ofArray(bytes));
  }

  /** Like {@link #decode}, and names the source in messages. */
  public static AggregateProof read(InputSource source) {
    return source.read(AggregateProof::parse);
  }

  /** Returns the number of aggregated proofs, including padding. */
  public int proofCount() {
    return 1 << rounds.size();
  }

  /** Returns bellperson's encoding. */
  public byte[] toBytes() {
    BinaryWriter out = new BinaryWriter();
    write(out, claims.ab(), claims.c());
    out.bytes(claims.z().compress()).compressedPoints(List.of(claims.zc())).u32(proofCount());
    rounds.forEach(round -> write(out, round.left().ab(), round.right().ab()));
    rounds.forEach(round -> write(out, round.left().c(), round.right().c()));
    rounds.forEach(
        round -> out.bytes(round.left().z().compress()).bytes(round.right().z().compress()));
    rounds.forEach(round -> out.compressedPoints(List.of(round.left().zc(), round.right().zc())));
    out.compressedPoints(folded.getProofPoints()).compressedPoints(folded.keys().toList());
    return out.compressedPoints(openings.toList()).toBytes();
  }

  private static void write(BinaryWriter out, Commitment... commitments) {
    for (Commitment commitment : commitments) {
      out.bytes(commitment.t().compress()).bytes(commitment.u().compress());
    }
  }

  private static AggregateProof parse(MemorySegment bytes) {
    int roundCount =
        SnarkPackFiles.findRoundCount(bytes)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "%s (it has %s bytes)"
                            .formatted(
                                FileKind.AGGREGATE.describeMismatch(bytes), bytes.byteSize())));
    SegmentReader in = new SegmentReader("the aggregate", bytes);
    var claims =
        new Claims(readCommitment(in), readCommitment(in), readGt(in), readPoint(in, CURVE.g1()));
    in.readU32();
    List<Commitment> ab = repeat(2 * roundCount, () -> readCommitment(in));
    List<Commitment> c = repeat(2 * roundCount, () -> readCommitment(in));
    List<Gt> z = repeat(2 * roundCount, () -> readGt(in));
    List<Point> zc = repeat(2 * roundCount, () -> readPoint(in, CURVE.g1()));
    List<Round> rounds = new ArrayList<>();
    for (int i = 0; i < 2 * roundCount; i += 2) {
      rounds.add(
          new Round(
              new Claims(ab.get(i), c.get(i), z.get(i), zc.get(i)),
              new Claims(ab.get(i + 1), c.get(i + 1), z.get(i + 1), zc.get(i + 1))));
    }
    var folded =
        new Folded(
            readPoint(in, CURVE.g1()),
            readPoint(in, CURVE.g2()),
            readPoint(in, CURVE.g1()),
            readKeyPoints(in));
    return new AggregateProof(claims, rounds, folded, readKeyPoints(in));
  }

  private static <T> List<T> repeat(int count, Supplier<T> reader) {
    return Stream.generate(reader).limit(count).toList();
  }

  private static Commitment readCommitment(SegmentReader in) {
    return new Commitment(readGt(in), readGt(in));
  }

  private static KeyPoints readKeyPoints(SegmentReader in) {
    return new KeyPoints(
        readPoint(in, CURVE.g2()),
        readPoint(in, CURVE.g2()),
        readPoint(in, CURVE.g1()),
        readPoint(in, CURVE.g1()));
  }

  private static Gt readGt(SegmentReader in) {
    long offset = in.position();
    return Gt.decompress(in.readSlice(Gt.COMPRESSED_BYTES))
        .orElseThrow(
            () ->
                new BadInputException(
                    "the aggregate's element at byte " + offset + " is not in GT"));
  }

  private static Point readPoint(SegmentReader in, Group group) {
    String name = "the aggregate's point at byte " + in.position();
    return Points.requireInSubgroup(name, in.readCompressedPoint(name, group), group);
  }
}
