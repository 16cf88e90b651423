package grotto.filecoin.chain;

import static grotto.filecoin.internal.circuit.PorepCircuit.DRG_PARENTS;
import static grotto.filecoin.internal.circuit.PorepCircuit.EXPANDER_PARENTS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hashing;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.engines.ChaChaEngine;

/** The two graphs that define the parents whose labels a node's label hashes. */
public final class ParentGraph {
  /** The DRG parents that are sampled; the other one is the previous node. */
  private static final int SAMPLED = DRG_PARENTS - 1;

  private static final int DRG_SEED_BYTES = 28;
  private static final int FEISTEL_ROUNDS = 3;

  private final RegisteredProof proof;
  private final byte[] drgSeed;
  private final ByteBuffer feistelKeys;

  /** Prepares the graphs of a seal proof. */
  public ParentGraph(RegisteredProof proof) {
    this.proof = proof;
    drgSeed = deriveSeed("Filecoin_DRSample", proof);
    feistelKeys = ByteBuffer.wrap(deriveSeed("Filecoin_Feistel", proof)).order(LITTLE_ENDIAN);
  }

  /** Returns a node's six DRG parents, then its eight expander parents. */
  public List<Long> parents(long node) {
    List<Long> parents = new ArrayList<>(drgParents(node));
    for (int i = 0; i < EXPANDER_PARENTS; i++) {
      long edge = permute(node * EXPANDER_PARENTS + i);
      // Version 1.0 truncates to 32 bits before dividing, which affects 32 and 64 GiB sectors.
      parents.add((proof.isFirstVersion() ? edge & 0xffff_ffffL : edge) / EXPANDER_PARENTS);
    }
    return parents;
  }

  /** Bucket sampling in a graph with five vertices per node (Alwen, Blocki and Harsha, 2017). */
  private List<Long> drgParents(long node) {
    if (node < 2) {
      return Collections.nCopies(DRG_PARENTS, 0L);
    }
    ByteBuffer key = ByteBuffer.allocate(32).order(LITTLE_ENDIAN);
    key.put(drgSeed, 0, DRG_SEED_BYTES).putInt((int) node);
    ByteBuffer random =
        new KeyStream(new ChaChaEngine(8), key.array(), new byte[8])
            .read(0, 2 * SAMPLED * Long.BYTES);
    long vertex = node * SAMPLED;
    int buckets = LongMath.log2(vertex, RoundingMode.CEILING);
    List<Long> parents = new ArrayList<>();
    for (int i = 0; i < SAMPLED; i++) {
      long maxDistance = Math.min(vertex, 2L << Long.remainderUnsigned(random.getLong(), buckets));
      long minDistance = Math.max(2, maxDistance / 2);
      long distance =
          minDistance + Long.remainderUnsigned(random.getLong(), maxDistance - minDistance + 1);
      parents.add((vertex - distance) / SAMPLED);
    }
    parents.add(proof.isFirstVersion() ? SAMPLED : 0, node - 1);
    return parents;
  }

  /** A Feistel network on an even number of bits, repeated until the result is an edge. */
  private long permute(long edge) {
    long edges = proof.size().nodes() * EXPANDER_PARENTS;
    int half = Math.ceilDiv(Long.numberOfTrailingZeros(edges), 2);
    long mask = (1L << half) - 1;
    long value = edge;
    do {
      for (int round = 0; round < FEISTEL_ROUNDS; round++) {
        long right = value & mask;
        long left = value >>> half;
        value = (right << half) | (left ^ (mix(right, round) & mask));
      }
    } while (value >= edges);
    return value;
  }

  private long mix(long half, int round) {
    ByteBuffer message = ByteBuffer.allocate(2 * Long.BYTES);
    message.putLong(half).putLong(feistelKeys.getLong(round * Long.BYTES));
    Blake2bDigest blake2b = new Blake2bDigest();
    blake2b.update(message.array(), 0, message.capacity());
    byte[] digest = new byte[blake2b.getDigestSize()];
    blake2b.doFinal(digest, 0);
    return ByteBuffer.wrap(digest).getLong();
  }

  private static byte[] deriveSeed(String tag, RegisteredProof proof) {
    return Hashing.sha256()
        .newHasher()
        .putString(tag, US_ASCII)
        .putBytes(proof.porepId())
        .hash()
        .asBytes();
  }
}
