package grotto.filecoin.sample;

import static grotto.filecoin.ProofRequest.NONE;
import static grotto.filecoin.internal.circuit.Hashes.DATA;
import static grotto.filecoin.internal.circuit.Hashes.FIELD;
import static grotto.filecoin.internal.circuit.Hashes.TREE;
import static grotto.filecoin.internal.circuit.PorepCircuit.DRG_PARENTS;

import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import grotto.api.field.Element;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.chain.Labels;
import grotto.filecoin.chain.Nodes;
import grotto.filecoin.chain.ParentGraph;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.chain.Seal;
import grotto.filecoin.circuit.SectorSize;
import grotto.filecoin.vanilla.CommitEnvelope;
import grotto.filecoin.vanilla.CommitOutput;
import grotto.filecoin.vanilla.CommitOutput.Challenge;
import grotto.filecoin.vanilla.CommitOutput.Column;
import grotto.filecoin.vanilla.CommitOutput.ColumnProof;
import grotto.filecoin.vanilla.CommitOutput.Columns;
import grotto.filecoin.vanilla.CommitOutput.Labeling;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Interactive challenges do not depend on comm_r, and the circuit recomputes only the labels of
 * challenged nodes. So their parents get random labels, and the trees are built around those.
 * Non-interactive challenges depend on comm_r, so for them every node is labeled, as in real
 * sealing.
 */
final class PorepSample {
  /** The data repeats eight nodes, since comm_d must be known before the challenges. */
  private static final int DATA_MASK = 7;

  private final RegisteredProof proof;
  private final SectorSize size;
  private final RandomGenerator random;
  private final ParentGraph graph;
  private final Map<Long, List<Element>> columns = new HashMap<>();

  PorepSample(RegisteredProof proof, RandomGenerator random) {
    this.proof = proof;
    this.random = random;
    size = proof.size();
    graph = new ParentGraph(proof);
  }

  ProofRequest request() {
    Map<Long, Element> dataLeaves = new HashMap<>();
    for (long node = 0; node <= DATA_MASK; node++) {
      dataLeaves.put(node, Nodes.random(random));
    }
    SampleTree data = SampleTree.periodic(size.dataArities(), DATA, dataLeaves, DATA_MASK);
    HashCode ticket = HashCode.fromBytes(Nodes.random(random).toBytes());
    HashCode seed = HashCode.fromBytes(Nodes.random(random).toBytes());
    Element replicaId = Seal.replicaId(proof, Samples.MINER, Samples.SECTOR, ticket, data.root());
    List<Long> nodes =
        proof.isNonInteractive()
            ? LongStream.range(1, size.nodes()).boxed().toList()
            : new Seal(proof, replicaId, data.root(), FIELD.zero(), seed).deriveAllChallenges();
    label(replicaId, nodes);

    Map<Long, Element> sealed = new HashMap<>();
    nodes.forEach(n -> sealed.put(n, column(n).getLast().add(data.node(0, n & DATA_MASK))));
    SampleTree replica = SampleTree.sparse(size.treeArities(), TREE, sealed, random);
    Iterator<Element> inOrder = SampleTree.hashAll(TREE, List.copyOf(columns.values())).iterator();
    Map<Long, Element> hashes = new HashMap<>();
    columns.keySet().forEach(node -> hashes.put(node, inOrder.next()));
    SampleTree columnTree = SampleTree.sparse(size.treeArities(), TREE, hashes, random);

    Element commR = TREE.hash(List.of(columnTree.root(), replica.root()));
    List<Challenge> challenges =
        new Seal(proof, replicaId, data.root(), commR, seed)
            .deriveAllChallenges().stream()
                .map(node -> open(node, data, replica, columnTree))
                .toList();
    return wrap(
        new CommitOutput(
            proof.sealName(),
            Map.of(
                proof.firstSeal().sealName(), Lists.partition(challenges, size.porepChallenges())),
            commR,
            data.root(),
            replicaId,
            seed,
            ticket));
  }

  /** Labels in the order of real sealing, because one challenged node may be another's parent. */
  private void label(Element replicaId, List<Long> challenged) {
    for (int layer = 1; layer <= size.layers(); layer++) {
      for (long node : new TreeSet<>(challenged)) {
        column(node).set(layer - 1, Labels.label(replicaId, layer, node, parentColumns(node)));
      }
    }
  }

  private Challenge open(long node, SampleTree data, SampleTree replica, SampleTree columnTree) {
    List<ColumnProof> parents =
        graph.parents(node).stream().map(parent -> open(parent, columnTree)).toList();
    List<List<Element>> parentColumns = parentColumns(node);
    List<Labeling> labelings =
        IntStream.rangeClosed(1, size.layers())
            .mapToObj(
                layer -> new Labeling(Labels.hashedParents(layer, parentColumns), layer, node))
            .toList();
    Columns opened =
        new Columns(
            open(node, columnTree),
            parents.subList(0, DRG_PARENTS),
            parents.subList(DRG_PARENTS, parents.size()));
    return new Challenge(
        data.proof(node), replica.proof(node), opened, labelings, labelings.getLast());
  }

  private ColumnProof open(long node, SampleTree columnTree) {
    return new ColumnProof(new Column(node, column(node)), columnTree.proof(node));
  }

  private List<List<Element>> parentColumns(long node) {
    return graph.parents(node).stream().map(this::column).toList();
  }

  private List<Element> column(long node) {
    return columns.computeIfAbsent(
        node,
        _ ->
            new ArrayList<>(
                Stream.generate(() -> Nodes.random(random)).limit(size.layers()).toList()));
  }

  private ProofRequest wrap(CommitOutput c1) {

    return new ProofRequest(
        proof.kind(),
        size.bytes(),
        proof.number(),
        ByteBuffer.wrap(CommitEnvelope.wrap(Samples.SECTOR, c1, size.bytes())),
        List.of(),
        Samples.SECTOR,
        Samples.MINER,
        NONE,
        0,
        NONE,
        NONE,
        NONE);
  }
}
