package grotto.filecoin;

import static grotto.filecoin.Checks.require;
import static grotto.filecoin.internal.circuit.Hashes.TREE;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.api.internal.Parallel;
import grotto.filecoin.chain.PostChallenges;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.ProofKind;
import grotto.filecoin.internal.circuit.Opening;
import grotto.filecoin.internal.circuit.PostCircuit;
import grotto.filecoin.internal.circuit.PostCircuit.Sector;
import grotto.filecoin.vanilla.SectorProof;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/**
 * A WinningPoSt, or one partition of a WindowPoSt. The openings stay encoded, and the thread that
 * hashes a sector decodes it. Decoding twice costs less than retaining 1.7 million field elements,
 * which the garbage collector would copy repeatedly during witness computation.
 */
final class PostStatement extends FilecoinStatement {
  /** The 40 paths of four WindowPoSt sectors fill every SIMD lane of a batched hash. */
  private static final int SECTORS_PER_TASK = 4;

  private final PostChallenges challenges;

  /** Each sector once, in ascending order, as the chain's verifier lists them. */
  private final List<SectorProof.Encoded> sectors;

  /** Lazy, so that {@link #checkOpenings} reports an invalid comm_r along with all other errors. */
  private final Supplier<VerifyInfo> verifyInfo = Suppliers.memoize(this::buildVerifyInfo);

  PostStatement(ProofRequest request) {
    RegisteredProof proof = new RegisteredProof(request.kind(), request.registeredProof());
    Checks.requireSectorSize(request.sectorSize(), proof);
    challenges =
        PostChallenges.of(
            proof, request.randomness(), Integer.toUnsignedLong(request.partitionIndex()));
    require(!request.vanillaProofs().isEmpty(), "a PoSt request needs vanilla_proofs");
    sectors = sortAndDeduplicate(request.vanillaProofs());
    require(
        sectors.size() <= challenges.capacity(),
        "the request has %d sectors, but %s takes at most %d"
            .formatted(sectors.size(), proof.circuit(), challenges.capacity()));
  }

  @Override
  public CircuitId circuitId() {
    return challenges.proof().circuit();
  }

  @Override
  public VerifyInfo verifyInfo() {
    return verifyInfo.get();
  }

  @Override
  public PostCircuit partition(int partition) {
    if (circuitId().kind() == ProofKind.WINNING_POST) {
      Sector sector = decode(sectors.getFirst());
      return new PostCircuit(
          sector.openings().stream()
              .map(
                  one ->
                      new Sector(sector.commR(), sector.commC(), sector.commRLast(), List.of(one)))
              .toList());
    }
    List<SectorProof.Encoded> padded = new ArrayList<>(sectors);
    padded.addAll(Collections.nCopies(challenges.capacity() - sectors.size(), sectors.getLast()));
    return new PostCircuit(Lists.transform(padded, this::decode));
  }

  @Override
  public void checkOpenings() {
    SortedMap<Long, String> errors = new ConcurrentSkipListMap<>();
    Parallel.forRanges(
        sectors.size(), SECTORS_PER_TASK, (from, to) -> checkSectors((int) from, (int) to, errors));
    if (!errors.isEmpty()) {
      throw new BadSectorsException(errors);
    }
  }

  private void checkSectors(int from, int to, Map<Long, String> errors) {
    Map<Integer, Sector> decoded = new LinkedHashMap<>();
    for (int i = from; i < to; i++) {
      try {
        decoded.put(i, decode(sectors.get(i)));
      } catch (BadInputException e) {
        errors.put(sectors.get(i).number(), e.getMessage());
      }
    }
    List<Opening> openings = decoded.values().stream().flatMap(s -> s.openings().stream()).toList();
    var roots = Lists.partition(Opening.roots(openings, TREE), challenges.count()).iterator();
    decoded.forEach(
        (index, sector) -> {
          long number = sectors.get(index).number();
          try {
            checkSector(sector, challenges.deriveNodes(number, index), roots.next());
          } catch (BadInputException e) {
            errors.put(number, e.getMessage());
          }
        });
  }

  private static void checkSector(Sector sector, List<Long> nodes, List<Element> roots) {
    Checks.requireNonZero("comm_r", sector.commR());
    Checks.requireCommR("comm_r", sector.commR(), sector.commC(), sector.commRLast());
    Checks.forEachChallenge(
        nodes.size(),
        i ->
            Checks.requirePath(
                "the path",
                sector.openings().get(i).path(),
                nodes.get(i),
                roots.get(i),
                sector.commRLast()));
  }

  private Sector decode(SectorProof.Encoded encoded) {
    SectorProof proof = encoded.decode();
    Checks.requireCount("openings", proof.openings(), challenges.count());
    List<Integer> arities = circuitId().size().treeArities();
    List<Opening> openings = new ArrayList<>();
    Checks.forEachChallenge(
        challenges.count(), i -> openings.add(proof.openings().get(i).opening(arities)));
    return new Sector(proof.commR(), proof.commC(), proof.commRLast(), openings);
  }

  private VerifyInfo buildVerifyInfo() {
    Map<Long, byte[]> commRs = new HashMap<>();
    sectors.forEach(sector -> commRs.put(sector.number(), sector.readCommR()));
    return VerifyInfo.ofPost(challenges, commRs);
  }

  private static List<SectorProof.Encoded> sortAndDeduplicate(List<ByteBuffer> proofs) {
    SortedMap<Long, SectorProof.Encoded> byNumber = new TreeMap<>();
    for (int i = 0; i < proofs.size(); i++) {
      int index = i;
      Checks.withErrorContext(
          () -> "vanilla proof " + index,
          () -> {
            SectorProof.Encoded sector = SectorProof.Encoded.of(proofs.get(index));
            Checks.requireChainNumber("the sector number", sector.number());
            SectorProof.Encoded earlier = byNumber.putIfAbsent(sector.number(), sector);
            if (earlier != null && !Arrays.equals(earlier.readCommR(), sector.readCommR())) {
              throw new BadInputException(
                  "sector " + sector.number() + " has two different comm_r");
            }
          });
    }
    return List.copyOf(byNumber.values());
  }
}
