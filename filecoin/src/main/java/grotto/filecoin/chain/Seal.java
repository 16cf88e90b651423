package grotto.filecoin.chain;

import static grotto.filecoin.internal.circuit.Hashes.FIELD;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import grotto.api.field.Element;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.engines.ChaCha7539Engine;

/** The on-chain data of a sealed sector, which determines a PoRep's public inputs. */
public record Seal(
    RegisteredProof proof, Element replicaId, Element commD, Element commR, HashCode seed) {
  private static final long SYNTHETIC_CHALLENGES = 1 << 18;
  private static final int CHALLENGE_BYTES = 32;
  private static final String NON_INTERACTIVE_TAG = "filecoin.io|PoRep|1|NonInteractive|1";

  /** Returns the id that binds a replica to its miner, sector, ticket, data and proof type. */
  public static Element replicaId(
      RegisteredProof proof, long miner, long sector, HashCode ticket, Element commD) {
    return Nodes.digest(
        Hashing.sha256()
            .newHasher()
            .putBytes(proverId(miner))
            .putBytes(Longs.toByteArray(sector))
            .putBytes(ticket.asBytes())
            .putBytes(commD.toBytes())
            .putBytes(proof.porepId()));
  }

  /** Returns the number of partitions. */
  public int partitionCount() {
    return proof.isNonInteractive()
        ? proof.size().nonInteractivePorepPartitions()
        : proof.size().porepPartitions();
  }

  /** Returns the nodes that a partition must open. */
  public List<Long> challenges(int partition) {
    int count = proof.size().porepChallenges();

    return IntStream.range(partition * count, (partition + 1) * count)
        .mapToObj(this::deriveChallenge)
        .map(this::toNode)
        .toList();
  }

  /** Returns the challenged nodes of all partitions, in order. */
  public List<Long> deriveAllChallenges() {
    return IntStream.range(0, partitionCount())
        .boxed()
        .flatMap(k -> challenges(k).stream())
        .toList();
  }

  /** Returns a partition's public inputs, without the constant 1. */
  public List<Element> publicInputs(int partition) {
    ParentGraph graph = new ParentGraph(proof);
    List<Element> inputs = new ArrayList<>(List.of(replicaId, commD, commR));
    for (long node : challenges(partition)) {
      inputs.add(FIELD.of(node));
      graph.parents(node).forEach(parent -> inputs.add(FIELD.of(parent)));
      inputs.addAll(Collections.nCopies(3, FIELD.of(node)));
    }
    return List.copyOf(inputs);
  }

  private byte[] deriveChallenge(int challenge) {
    if (proof.isSynthetic()) {
      return deriveSynthetic(challenge);
    }
    boolean isInteractive = !proof.isNonInteractive();
    return Hashing.sha256()
        .newHasher()
        .putString(isInteractive ? "" : NON_INTERACTIVE_TAG, US_ASCII)
        .putBytes(replicaId.toBytes())
        .putBytes(isInteractive ? seed.asBytes() : commR.toBytes())
        .putInt(challenge)
        .hash()
        .asBytes();
  }

  /** The seed selects among challenges that comm_r had already fixed (FIP-0059). */
  private byte[] deriveSynthetic(int challenge) {
    ByteBuffer selection =
        syntheticStream("Selection", seed.asBytes())
            .read((long) challenge * Integer.BYTES, Integer.BYTES);
    long index =
        Integer.toUnsignedLong(selection.getInt())
            % Math.min(SYNTHETIC_CHALLENGES, proof.size().nodes());
    return syntheticStream("Generation", commR.toBytes())
        .read(index * CHALLENGE_BYTES, CHALLENGE_BYTES)
        .array();
  }

  private KeyStream syntheticStream(String purpose, byte[] entropy) {
    byte[] tag = ("filecoin.io|PoRep|1|Synthetic|1|" + purpose).getBytes(US_ASCII);
    byte[] message = Bytes.concat(replicaId.toBytes(), entropy);
    byte[] key = new byte[32];
    Blake2bDigest blake2b = new Blake2bDigest(tag, key.length, null, null);
    blake2b.update(message, 0, message.length);
    blake2b.doFinal(key, 0);
    return new KeyStream(new ChaCha7539Engine(), key, "synth-porep\0".getBytes(US_ASCII));
  }

  /** Node 0 has no parents, so it is never challenged. */
  private long toNode(byte[] littleEndian) {
    Bytes.reverse(littleEndian);
    BigInteger candidateCount = BigInteger.valueOf(proof.size().nodes() - 1);
    return new BigInteger(1, littleEndian).mod(candidateCount).longValue() + 1;
  }

  /** The miner number as unsigned LEB128, padded with zeros. */
  private static byte[] proverId(long miner) {
    byte[] id = new byte[32];
    long rest = miner;
    for (int i = 0; rest != 0; i++, rest >>>= 7) {
      id[i] = (byte) ((rest & 0x7f) | (rest >>> 7 == 0 ? 0 : 0x80));
    }
    return id;
  }
}
