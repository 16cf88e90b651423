package grotto.server.lotus;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.internal.Futures;
import grotto.prover.engine.EngineBuilder;
import grotto.server.DaemonSettings;
import grotto.server.embedded.EmbeddedService;
import grotto.server.http.HttpServer;
import grotto.server.jobs.RequestBudget;
import grotto.server.jobs.Snapshot;
import grotto.server.net.AccessPolicy;
import grotto.server.net.Address;
import grotto.server.net.Transport;
import java.io.Closeable;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins a lotus-miner as one remote worker for each role. All of them share one engine. */
public final class LotusWorker implements Closeable {
  /** The time between heartbeats, and between attempts to return a result. */
  static final Duration RETRY_INTERVAL = Duration.ofSeconds(2);

  private static final Logger LOG = LoggerFactory.getLogger(LotusWorker.class);

  private final Closer resources;
  private final Duration drainTimeout;
  private final MinerApiInfo minerInfo;
  private final MinerClient miner;
  private final EmbeddedService service;
  private final ProvingCalls calls;
  private final Map<String, WorkerSession> sessions = new LinkedHashMap<>();
  private final CompletableFuture<Void> termination;
  private final Address address;

  // Confined to the heartbeat thread.
  private final Map<String, String> minerSessionByPath = new HashMap<>();
  private String lastHeartbeatError = "";

  private LotusWorker(
      DaemonSettings settings,
      EngineBuilder engine,
      MinerApiInfo minerInfo,
      Address requested,
      Set<WorkerRole> roles,
      Closer resources)
      throws IOException {
    this.resources = resources;
    this.minerInfo = minerInfo;
    drainTimeout = settings.drainTimeout();
    AccessPolicy policy = createPolicy(settings, requested);
    miner = new MinerClient(minerInfo);
    resources.register(miner::close);
    service = new EmbeddedService(settings, engine);
    resources.register(service::close);
    termination = service.onFailure();
    calls = new ProvingCalls(service, miner);
    resources.register(calls::close);

    List<String> deviceNames =
        service.jobs().takeSnapshot().engine().devices().stream()
            .map(Snapshot::formatName)
            .toList();
    for (WorkerRole role : EnumSet.copyOf(roles)) {
      // Lotus's own tools reach only the first.
      String prefix = sessions.isEmpty() ? "" : role.name().toLowerCase(Locale.ROOT) + "/";
      sessions.put(
          prefix + "rpc/v0",
          new WorkerSession(role, findHostName(), deviceNames, calls, this::drain));
    }
    RequestBudget budget = new RequestBudget(settings.maxRequestBytes(), settings.uploadTimeout());
    resources.register(budget::close);
    Transport transport = resources.register(new Transport());
    HttpServer http =
        resources.register(new HttpServer(transport, policy, budget, service.jobs(), () -> true));
    try {
      String url = http.listen(requested, new WorkerRouter(sessions, miner, service.jobs()));
      address = requested.withPort(URI.create(url).getPort());
    } catch (IOException e) {
      String reason = Throwables.getRootCause(e).getMessage();
      throw new BackendException("cannot listen on " + requested + ": " + reason, e);
    }
    resources.register(this::cancelCalls);
    LOG.info("listening on {}", address);
    ScheduledExecutorService heartbeats =
        Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
    resources.register(heartbeats::shutdownNow);
    var _ =
        heartbeats.scheduleWithFixedDelay(
            this::sendHeartbeat, 0, RETRY_INTERVAL.toMillis(), MILLISECONDS);
  }

  /**
   * Opens the devices, listens on {@code address} and registers as soon as the miner answers.
   *
   * @throws BadInputException if any machine could reach {@code address}
   * @throws BackendException if no device works or the address cannot be bound
   */
  public static LotusWorker start(
      DaemonSettings settings,
      EngineBuilder engine,
      MinerApiInfo miner,
      Address address,
      Set<WorkerRole> roles)
      throws IOException {
    Closer resources = Closer.create();
    try {
      return new LotusWorker(settings, engine, miner, address, roles, resources);
    } catch (IOException | RuntimeException e) {
      try (resources) {
        throw e;
      }
    }
  }

  /** The miner calls workers without TLS and with tokens of its own, so only networks apply. */
  private static AccessPolicy createPolicy(DaemonSettings settings, Address address) {
    if (address.file().isPresent()) {
      throw new BadInputException("--listen is " + address + ", expected host:port");
    }
    if (!address.isLocal() && settings.policy().networks().isEmpty()) {
      throw new BadInputException(
          "--listen %s is open to other machines; under [daemon], add allowed_networks with the miner's address"
              .formatted(address));
    }
    return new AccessPolicy(Optional.empty(), Optional.empty(), settings.policy().networks());
  }

  private static String findHostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (IOException unresolved) {
      return "grotto";
    }
  }

  /** Returns the address, with the port that was bound. */
  public Address address() {
    return address;
  }

  /** A restarted miner has a new session id and has forgotten its workers. */
  private void sendHeartbeat() {
    try {
      String minerSession = miner.call("Session").toString();
      for (var entry : sessions.entrySet()) {
        String path = entry.getKey();
        if (entry.getValue().isAvailable() && !minerSession.equals(minerSessionByPath.get(path))) {
          miner.call("WorkerConnect", "http://" + findAdvertisedAddress() + "/" + path);
          minerSessionByPath.put(path, minerSession);
          LOG.info("registered with {} for {}", minerInfo, entry.getValue().role().taskTypes);
        }
      }
      lastHeartbeatError = "";
    } catch (IOException | RuntimeException e) {
      String error = "the miner at " + minerInfo + ": " + e.getMessage();
      if (e instanceof MinerClient.RejectedException && minerSessionByPath.isEmpty()) {
        termination.completeExceptionally(new BadInputException(error, e));
      } else if (!error.equals(lastHeartbeatError)) {
        LOG.warn("{}; retrying", error);
      }
      lastHeartbeatError = error;
    }
  }

  /** Replaces a wildcard address by that of the route to the miner. No packet is sent. */
  private Address findAdvertisedAddress() throws IOException {
    InetSocketAddress bound = (InetSocketAddress) address.socket();
    InetAddress host = bound.getAddress();
    if (host.isAnyLocalAddress()) {
      try (DatagramSocket socket = new DatagramSocket()) {
        socket.connect(InetAddress.getByName(minerInfo.endpoint().getHost()), bound.getPort());
        host = socket.getLocalAddress();
      }
    }
    return new Address(new InetSocketAddress(host.getHostAddress(), bound.getPort()));
  }

  /**
   * Starts a graceful shutdown, which ends when the miner has every sealing result or after the
   * drain timeout. PoSts are proved until then.
   */
  public void drain() {
    sessions.values().stream()
        .filter(session -> session.role() == WorkerRole.SEALING)
        .forEach(WorkerSession::close);
    var _ =
        service
            .jobs()
            .drain()
            .thenCompose(_ -> calls.onQuiet())
            .orTimeout(drainTimeout.toMillis(), MILLISECONDS)
            // The delay lets the replies to the last calls be written.
            .whenCompleteAsync(
                (_, _) -> termination.complete(null),
                CompletableFuture.delayedExecutor(RETRY_INTERVAL.toMillis(), MILLISECONDS));
  }

  /**
   * Waits until the worker has drained.
   *
   * @throws grotto.api.GrottoException as soon as the miner rejects the first registration, a
   *     preload fails or no working device is left
   */
  public void awaitTermination() {
    Futures.join(termination);
  }

  /** Reports the unfinished calls as failed, so that the miner schedules them again. */
  private void cancelCalls() {
    service.jobs().cancelAll();
    calls.onQuiet().completeOnTimeout(null, 2 * RETRY_INTERVAL.toMillis(), MILLISECONDS).join();
  }

  @Override
  public void close() throws IOException {
    termination.complete(null);
    resources.close();
  }
}
