package grotto.server.lotus;

import com.google.common.collect.Maps;
import grotto.api.BadInputException;
import grotto.prover.engine.EngineBuilder;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.SafeText;
import grotto.server.errors.ServiceException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One worker as the miner sees it: the methods of Lotus's {@code api.Worker}. Thread-safe. */
final class WorkerSession {
  /** 1.7.0, one byte each. The miner requires the same major and minor version. */
  private static final int API_VERSION = 0x010700;

  /** Tells the miner to remove the worker. */
  private static final UUID CLOSED_SESSION_ID = new UUID(0, 0);

  private static final int SEAL_PROOF_COUNT = 20;

  private final WorkerRole role;
  private final String hostName;
  private final List<String> deviceNames;
  private final ProvingCalls calls;
  private final Runnable shutdown;
  private final UUID id = UUID.randomUUID();
  private final Set<String> taskTypes = ConcurrentHashMap.newKeySet();
  private volatile boolean enabled = true;
  private volatile boolean closed;

  WorkerSession(
      WorkerRole role,
      String hostName,
      List<String> deviceNames,
      ProvingCalls calls,
      Runnable shutdown) {
    this.role = role;
    this.hostName = hostName;
    this.deviceNames = deviceNames;
    this.calls = calls;
    this.shutdown = shutdown;
    taskTypes.addAll(role.taskTypes);
  }

  WorkerRole role() {
    return role;
  }

  /** Returns whether the miner would accept this worker's registration. */
  boolean isAvailable() {
    return enabled && !closed;
  }

  void close() {
    closed = true;
  }

  /** Returns a method's result, or null if it has none. */
  @Nullable Object invoke(String method, Parameters call) {
    return switch (method) {
      case "Filecoin.Version" -> API_VERSION;
      case "Filecoin.Info" -> describeWorker();
      case "Filecoin.TaskTypes" -> Maps.toMap(taskTypes, _ -> Map.of());
      case "Filecoin.Paths" -> List.of();
      case "Filecoin.StorageLocal" -> Map.of();
      case "Filecoin.Enabled" -> enabled;
      case "Filecoin.ProcessSession" -> closed ? CLOSED_SESSION_ID : id;
      case "Filecoin.Session" -> {
        if (!enabled && !closed) {
          throw new ServiceException(ErrorCode.STOPPING, "worker disabled");
        }
        yield closed ? CLOSED_SESSION_ID : id;
      }
      case "Filecoin.SealCommit2" -> calls.startCommit(call);
      case "Filecoin.ProveReplicaUpdate2" -> calls.startUpdate(call);
      case "Filecoin.GenerateWindowPoSt" -> calls.proveWindowPost(call);
      case "Filecoin.GenerateWinningPoSt" -> calls.proveWinningPost(call);
      default -> {
        invokeCommand(method, call);
        yield null;
      }
    };
  }

  private void invokeCommand(String method, Parameters call) {
    switch (method) {
      case "Filecoin.SetEnabled" -> enabled = call.getBoolean("/0");
      case "Filecoin.TaskDisable" -> taskTypes.remove(call.getString("/0"));
      case "Filecoin.TaskEnable" -> {
        String taskType = call.getString("/0");
        if (!role.taskTypes.contains(taskType)) {
          throw new BadInputException(
              "this worker runs " + role.taskTypes + ", not " + SafeText.quote(taskType));
        }
        taskTypes.add(taskType);
      }
      case "Filecoin.WaitQuiet" -> calls.onQuiet().join();
      case "Filecoin.Shutdown" -> shutdown.run();
      // A worker without storage has nothing to remove or detach.
      case "Filecoin.Remove", "Filecoin.StorageDetachAll" -> {}
      default -> throw ServiceException.notFound("method", method);
    }
  }

  /**
   * Lotus's default table lets one proof take a whole GPU and 190 GiB. The engine has its own
   * budgets, so this table limits only the number of tasks. Each counts as one processor, by which
   * the miner balances its workers.
   */
  private Object describeWorker() {
    int maxTasks = role.tasksPerDevice * deviceNames.size();
    var requirements = Map.of("MaxParallelism", 1, "MaxConcurrent", maxTasks);
    var bySealProof =
        Maps.toMap(IntStream.range(0, SEAL_PROOF_COUNT).boxed().toList(), _ -> requirements);
    int processorCount = Runtime.getRuntime().availableProcessors();
    var resources =
        Map.of(
            "MemPhysical", EngineBuilder.machineBytes(),
            "CPUs", Math.max(processorCount, maxTasks * role.taskTypes.size()),
            "GPUs", deviceNames,
            "Resources", Maps.toMap(role.taskTypes, _ -> bySealProof));
    return Map.of("Hostname", hostName, "Resources", resources);
  }
}
