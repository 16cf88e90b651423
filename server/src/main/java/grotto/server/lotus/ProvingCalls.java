package grotto.server.lotus;

import static grotto.filecoin.ProofRequest.NONE;
import static grotto.filecoin.chain.CommitmentCid.SEALED;
import static grotto.filecoin.chain.CommitmentCid.UNSEALED;

import com.google.common.util.concurrent.Uninterruptibles;
import grotto.api.BadInputException;
import grotto.filecoin.BadSectorsException;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.circuit.ProofKind;
import grotto.server.embedded.EmbeddedService;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.SafeText;
import grotto.server.errors.ServiceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * The worker API's four proving methods. A sealing call returns an id at once, and its result goes
 * to the miner in a call of its own. A PoSt call returns its proof. Thread-safe.
 */
final class ProvingCalls {
  private static final Logger LOG = LoggerFactory.getLogger(ProvingCalls.class);

  /** The default of lotus-worker's {@code --post-parallel-reads}. */
  private static final int MAX_CONCURRENT_READS = 32;

  /** Values of {@code storiface.ErrorCode}. */
  private static final int UNKNOWN_ERROR = 0;

  private static final int WORKER_RESTART_ERROR = 101;

  private final EmbeddedService service;
  private final MinerClient miner;
  private final Map<UUID, CompletableFuture<?>> unreturnedCalls = new ConcurrentHashMap<>();
  private volatile boolean closed;

  ProvingCalls(EmbeddedService service, MinerClient miner) {
    this.service = service;
    this.miner = miner;
  }

  /** Takes a sector and its C1 output. */
  Object startCommit(Parameters call) {
    ProofRequest request =
        ProofRequest.ofCommitOutput(call.getBytes("/1"))
            .withSector(call.getLong("/0/ID/Miner"), call.getLong("/0/ID/Number"));
    return startCall("ReturnSealCommit2", request);
  }

  /** Takes a sector, its old and new replica CIDs, its new data CID and the openings. */
  Object startUpdate(Parameters call) {
    var sealProof = new RegisteredProof(ProofKind.POREP, call.getLong("/0/ProofType"));
    ProofRequest request =
        new ProofRequest(
            ProofKind.SNAP,
            0,
            sealProof.firstSeal().number(),
            NONE,
            IntStream.range(0, call.getList("/4").size())
                .mapToObj(index -> call.getBytes("/4/" + index))
                .toList(),
            call.getLong("/0/ID/Number"),
            call.getLong("/0/ID/Miner"),
            NONE,
            0,
            call.getCommitment("/1", SEALED),
            call.getCommitment("/2", SEALED),
            call.getCommitment("/3", UNSEALED));
    return startCall("ReturnProveReplicaUpdate2", request);
  }

  private Object startCall(String returnMethod, ProofRequest request) {
    UUID uuid = UUID.randomUUID();
    Object id = Map.of("Sector", toSectorId(request.minerId(), request.sectorNumber()), "ID", uuid);
    CompletableFuture<?> call =
        CompletableFuture.supplyAsync(() -> service.prove(request), Thread::startVirtualThread)
            .handle(
                (proof, failure) -> {
                  Object error = failure == null ? null : toCallError(failure);
                  return returnResult(returnMethod, new Object[] {id, proof, error});
                });
    unreturnedCalls.put(uuid, call);
    var _ = call.whenComplete((_, _) -> unreturnedCalls.remove(uuid));
    return id;
  }

  private static Object toSectorId(long minerId, long sectorNumber) {
    return Map.of("Miner", minerId, "Number", sectorNumber);
  }

  private Object toCallError(Throwable thrown) {
    ServiceException failure = service.jobs().toClientError(thrown);
    boolean isStopped = Set.of(ErrorCode.CANCELLED, ErrorCode.STOPPING).contains(failure.code());
    return Map.of(
        "Code", isStopped ? WORKER_RESTART_ERROR : UNKNOWN_ERROR, "Message", failure.getMessage());
  }

  /** Retries until the miner has the result or the worker is closed, and returns which. */
  private boolean returnResult(String method, Object[] parameters) {
    for (int attempt = 0; !closed; attempt++) {
      try {
        miner.call(method, parameters);
        return true;
      } catch (IOException e) {
        String message = String.valueOf(e.getMessage());
        // The miner's reply to an earlier attempt was lost.
        if (message.contains("already reported") || message.contains("already has a response")) {
          return true;
        }
        if (attempt == 0) {
          LOG.warn("{} failed: {}; retrying until the miner accepts it", method, message);
        }
        Uninterruptibles.sleepUninterruptibly(LotusWorker.RETRY_INTERVAL);
      }
    }
    return false;
  }

  /** Completes when the miner has the result of every sealing call made so far. */
  CompletableFuture<Void> onQuiet() {
    return CompletableFuture.allOf(unreturnedCalls.values().toArray(CompletableFuture<?>[]::new));
  }

  void close() {
    closed = true;
  }

  /** Takes the proof type, the miner, the sectors' challenges and the randomness. */
  Object proveWinningPost(Parameters call) {
    SortedSet<Long> unreadable = new ConcurrentSkipListSet<>();
    ProofRequest request =
        fetchRequest(ProofKind.WINNING_POST, call, 0, call.getBytes("/3"), unreadable);
    if (!unreadable.isEmpty()) {
      throw new BadInputException("cannot read the openings of sectors " + unreadable);
    }
    return List.of(toPostProof(request, service.prove(request)));
  }

  /**
   * Takes the same, with the partition's index before the randomness. If any sector is unreadable
   * or invalid there is no proof: the miner repeats the call without the skipped sectors.
   */
  Object proveWindowPost(Parameters call) {
    SortedSet<Long> skipped = new ConcurrentSkipListSet<>();
    int partitionIndex = Math.toIntExact(call.getLong("/3"));
    ProofRequest request =
        fetchRequest(ProofKind.WINDOW_POST, call, partitionIndex, call.getBytes("/4"), skipped);
    byte[] proof = new byte[0];
    if (skipped.isEmpty()) {
      try {
        proof = service.prove(request);
      } catch (ServiceException failure) {
        skipped.addAll(findInvalidSectors(request, failure));
      }
    }
    return Map.of(
        "PoStProofs", toPostProof(request, proof),
        "Skipped", skipped.stream().map(number -> toSectorId(request.minerId(), number)).toList());
  }

  /** Rethrows {@code failure} unless invalid sectors explain it. */
  private static List<Long> findInvalidSectors(ProofRequest request, ServiceException failure) {
    try {
      if (failure.code() == ErrorCode.INVALID_INPUT) {
        FilecoinStatement.of(request);
      }
    } catch (BadSectorsException e) {
      return e.sectorNumbers();
    }
    throw failure;
  }

  private static Object toPostProof(ProofRequest request, byte[] proof) {
    return Map.of("PoStProof", request.registeredProof(), "ProofBytes", proof);
  }

  private ProofRequest fetchRequest(
      ProofKind kind,
      Parameters call,
      int partitionIndex,
      ByteBuffer randomness,
      Set<Long> unreadable) {
    long proofType = call.getLong("/0");
    long minerId = call.getLong("/1");
    List<JsonNode> sectors = call.getList("/2");
    SortedMap<Long, ByteBuffer> openings = new ConcurrentSkipListMap<>();
    try (ExecutorService readers =
        Executors.newFixedThreadPool(MAX_CONCURRENT_READS, Thread.ofVirtual().factory())) {
      for (int index = 0; index < sectors.size(); index++) {
        long number = call.getLong("/2/" + index + "/SectorNumber");
        JsonNode sector = sectors.get(index);
        readers.execute(
            () -> {
              try {
                byte[] bytes = miner.fetchVanillaProof(minerId, proofType, sector);
                openings.put(number, ByteBuffer.wrap(bytes));
              } catch (IOException | RuntimeException e) {
                LOG.warn(
                    "sector {}: {}", number, SafeText.toOneLine(String.valueOf(e.getMessage())));
                unreadable.add(number);
              }
            });
      }
    }
    return new ProofRequest(
        kind,
        0,
        proofType,
        NONE,
        List.copyOf(openings.values()),
        0,
        minerId,
        randomness,
        partitionIndex,
        NONE,
        NONE,
        NONE);
  }
}
