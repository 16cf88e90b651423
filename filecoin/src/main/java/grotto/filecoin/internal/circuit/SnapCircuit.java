package grotto.filecoin.internal.circuit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import grotto.api.circuit.Bit;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.filecoin.circuit.SectorSize;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.Merkle;
import grotto.synthesis.gadget.NodeHash;
import grotto.synthesis.gadget.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A partition of a SnapDeals proof (empty sector update). The circuit derives the challenged nodes
 * from comm_r_new, so it ignores the openings' indices.
 *
 * <p>The public inputs are {@link #encodePartitionAndSelector}, comm_r_old, comm_d_new and
 * comm_r_new.
 *
 * @param h one of {@link SectorSize#snapHs}
 * @param apexLeaves the data tree's nodes at the level where this partition has {@link
 *     SectorSize#apexLeaves} of them
 */
public record SnapCircuit(
    SectorSize size,
    int partition,
    int h,
    Element commROld,
    Element commDNew,
    Element commRNew,
    Element commC,
    Element rootROld,
    Element rootRNew,
    List<Element> apexLeaves,
    List<Challenge> challenges)
    implements Circuit {
  /** One challenged node's openings, each up to its tree's root. */
  public record Challenge(Opening oldReplica, Opening newData, Opening newReplica) {}

  /** The wires that all challenges share. */
  private record Update(
      List<Bit> selector, Variable phi, Variable oldRoot, Variable newRoot, List<Variable> apex) {}

  /** Checks that the partition and h exist at this size. */
  public SnapCircuit {
    checkArgument(
        partition >= 0 && partition < size.snapPartitions(),
        "partition must be in [0, %s): %s",
        size.snapPartitions(),
        partition);
    checkArgument(size.snapHs().contains(h), "h must be one of %s, not %s", size.snapHs(), h);
  }

  static SnapCircuit blank(SectorSize size) {
    Element zero = Hashes.FIELD.zero();
    Opening replica = Opening.blank(size.treeArities());
    Challenge challenge = new Challenge(replica, Opening.blank(size.dataArities()), replica);
    List<Element> apex = Collections.nCopies(size.apexLeaves(), zero);
    List<Challenge> challenges = Collections.nCopies(size.snapChallenges(), challenge);
    return new SnapCircuit(
        size, 0, size.snapDefaultH(), zero, zero, zero, zero, zero, zero, apex, challenges);
  }

  /** The first public input: the partition, and above it a one-hot selector of h. */
  public static long encodePartitionAndSelector(SectorSize size, int partition, int h) {
    return partition | (long) size.snapPartitions() << size.snapHs().indexOf(h);
  }

  @Override
  public void define(ConstraintSystem cs) {
    Variable first = Numbers.publish(cs, cs.secret(encodePartitionAndSelector(size, partition, h)));
    List<Bit> firstBits = Bits.split(cs, first, partitionBits() + size.snapHs().size());
    List<Bit> partitionIndex = firstBits.subList(0, partitionBits());
    Variable partitionNumber = Bits.pack(cs, partitionIndex);
    Variable oldCommitment = Numbers.publish(cs, cs.secret(commROld));
    Variable dataRoot = Numbers.publish(cs, cs.secret(commDNew));
    Variable newCommitment = Numbers.publish(cs, cs.secret(commRNew));
    Variable phi = Hashes.RANDOMNESS.hash(cs, List.of(dataRoot, oldCommitment));

    Variable columnRoot = cs.secret(commC);
    Variable oldRoot = cs.secret(rootROld);
    Variable newRoot = cs.secret(rootRNew);
    List<Variable> apex = Numbers.secret(cs, apexLeaves);
    List<List<Element>> dataPath = challenges.getFirst().newData.path().siblings();
    List<List<Variable>> partitionPath = secret(cs, dataPath.subList(offsetBits(), size.depth()));

    cs.enforceEqual(Hashes.TREE.hash(cs, List.of(columnRoot, oldRoot)), oldCommitment);
    cs.enforceEqual(Hashes.TREE.hash(cs, List.of(columnRoot, newRoot)), newCommitment);
    enforcePath(cs, Hashes.DATA, apexRoot(cs, apex), partitionIndex, partitionPath, dataRoot);

    List<List<Bit>> offsets = challengedOffsets(cs, newCommitment, partitionNumber);
    List<Bit> selector = firstBits.subList(partitionBits(), firstBits.size());
    Update update = new Update(selector, phi, oldRoot, newRoot, apex);
    cs.repeat(
        challenges.size(),
        (instance, i) -> {
          List<Bit> node = Lists.newArrayList(Iterables.concat(offsets.get(i), partitionIndex));
          defineChallenge(instance, update, node, challenges.get(i));
        });
  }

  private void defineChallenge(
      ConstraintSystem cs, Update update, List<Bit> node, Challenge challenge) {
    Variable top = topBits(cs, node, update.selector);
    Variable rho = Hashes.RANDOMNESS.hash(cs, List.of(update.phi, top));
    Variable oldLeaf = cs.secret(challenge.oldReplica.leaf());
    Variable data = cs.secret(challenge.newData.leaf());
    Variable newLeaf = Numbers.add(cs, oldLeaf, Numbers.multiply(cs, data, rho));

    List<Opening> replicas = List.of(challenge.oldReplica, challenge.newReplica);
    NodeHash hash = Hashes.TREE.precompute(cs, caching -> Opening.roots(replicas, caching));
    List<List<Variable>> oldPath = secret(cs, challenge.oldReplica.path().siblings());
    enforcePath(cs, hash, oldLeaf, node, oldPath, update.oldRoot);
    List<List<Variable>> newPath = secret(cs, challenge.newReplica.path().siblings());
    enforcePath(cs, hash, newLeaf, node, newPath, update.newRoot);

    int belowApex = offsetBits() - Integer.numberOfTrailingZeros(size.apexLeaves());
    Variable apexLeaf = Numbers.select(cs, update.apex, node.subList(belowApex, offsetBits()));
    List<List<Variable>> dataPath =
        secret(cs, challenge.newData.path().siblings().subList(0, belowApex));
    enforcePath(cs, Hashes.DATA, data, node.subList(0, belowApex), dataPath, apexLeaf);
  }

  /** Each challenge's offset within the partition, sliced from digests of comm_r_new. */
  private List<List<Bit>> challengedOffsets(
      ConstraintSystem cs, Variable newCommitment, Variable partitionNumber) {
    int perDigest = Bits.capacity(cs.field()) / offsetBits();
    int digests = Math.ceilDiv(challenges.size(), perDigest);
    List<List<Bit>> offsets = new ArrayList<>();
    for (int j = 0; j < digests; j++) {
      int digestIndex = j;
      Variable index = cs.secret((long) partition * digests + digestIndex);
      cs.enforceEqual(sum -> sum.add(digests, partitionNumber).add(digestIndex), index);
      Variable digest = Hashes.RANDOMNESS.hash(cs, List.of(newCommitment, index));
      List<Bit> bits = Bits.secret(cs, digest.value(), cs.field().bitLength());
      cs.enforceEqual(Bits.number(bits), digest);
      offsets.addAll(Lists.partition(bits, offsetBits()).subList(0, perDigest));
    }
    return offsets;
  }

  /** The number that the node's top h bits encode, for the selected h. */
  private Variable topBits(ConstraintSystem cs, List<Bit> node, List<Bit> selector) {
    List<Variable> terms = new ArrayList<>();
    Element total = cs.field().zero();
    for (int i = 0; i < selector.size(); i++) {
      Variable top = Bits.pack(cs, node.subList(node.size() - size.snapHs().get(i), node.size()));
      Variable term = cs.secret(selector.get(i).value() ? top.value() : cs.field().zero());
      cs.enforce(top, selector.get(i), term);
      terms.add(term);
      total = total.add(term.value());
    }
    Variable selected = cs.secret(total);
    cs.enforceEqual(sum -> terms.forEach(sum::add), selected);
    return selected;
  }

  private static Variable apexRoot(ConstraintSystem cs, List<Variable> leaves) {
    List<Variable> level = leaves;
    while (level.size() > 1) {
      List<List<Variable>> pairs = Lists.partition(level, 2);
      level = cs.collect(pairs.size(), (instance, i) -> Hashes.DATA.hash(instance, pairs.get(i)));
    }
    return level.getFirst();
  }

  private static List<List<Variable>> secret(ConstraintSystem cs, List<List<Element>> siblings) {
    List<List<Variable>> levels = new ArrayList<>();
    for (List<Element> level : siblings) {
      levels.add(Numbers.secret(cs, level));
    }
    return levels;
  }

  private static void enforcePath(
      ConstraintSystem cs,
      NodeHash hash,
      Variable leaf,
      List<Bit> index,
      List<List<Variable>> siblings,
      Variable root) {
    cs.enforceEqual(Merkle.root(cs, hash, leaf, index, siblings), root);
  }

  private int partitionBits() {
    return Integer.numberOfTrailingZeros(size.snapPartitions());
  }

  /** The bits of a node's offset within its partition. */
  private int offsetBits() {
    return size.depth() - partitionBits();
  }
}
