package grotto.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.io.Closer;
import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.GrottoException;
import grotto.api.internal.ByteSizes;
import grotto.prover.engine.Engine;
import grotto.prover.engine.EngineBuilder;
import grotto.prover.engine.EngineStatus.DeviceStatus;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import grotto.server.grpc.GrpcServer;
import grotto.server.http.HttpServer;
import grotto.server.jobs.CircomService;
import grotto.server.jobs.JobService;
import grotto.server.jobs.RequestBudget;
import grotto.server.jobs.Snapshot;
import grotto.server.keys.FilecoinKeys;
import grotto.server.net.Address;
import grotto.server.net.SocketFile;
import grotto.server.net.Transport;
import grotto.server.rest.CircomRouter;
import grotto.server.status.Metrics;
import grotto.server.status.StatusRouter;
import grotto.server.status.Timeline;
import grotto.server.status.TraceFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns the engine, the job service and the listeners, from the first bind to the last reply. */
public final class Daemon implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

  /** How long PoSts may still run after the drain timeout has cancelled the other jobs. */
  private static final Duration POST_GRACE_PERIOD = Duration.ofSeconds(20);

  private final DaemonSettings settings;
  private final Closer resources;
  private final CompletableFuture<Optional<GrottoException>> termination =
      new CompletableFuture<>();
  private final JobService jobs;
  private final GrpcServer grpc;
  private final Address address;
  private final Optional<String> statusUrl;
  private final Optional<String> httpUrl;
  private volatile boolean hasPreloaded;
  private volatile boolean isStopping;

  /** Binds a socket. */
  private interface Binding<T> {
    T bind() throws IOException;
  }

  private Daemon(
      DaemonSettings settings, EngineBuilder builder, Optional<Path> traceFile, Closer resources)
      throws IOException {
    this.settings = settings;
    this.resources = resources;
    Address requested = settings.grpcAddress();
    Optional<SocketFile> socketFile =
        requested
            .file()
            .map(file -> resources.register(bind(requested, () -> SocketFile.claim(file))));
    Timeline timeline = new Timeline();
    Engine engine =
        builder
            .timeline(
                traceFile.isEmpty()
                    ? timeline
                    : timeline.andThen(resources.register(new TraceFile(traceFile.get()))))
            .build();
    resources.register(engine::close);
    jobs = new JobService(engine, settings.keys(), settings.maxJobs());
    resources.register(jobs::close);
    CircomService circom = new CircomService(jobs, settings.keys().circom());
    resources.register(circom::close);
    RequestBudget budget = new RequestBudget(settings.maxRequestBytes(), settings.uploadTimeout());
    resources.register(budget::close);
    Metrics metrics = new Metrics(jobs, circom, budget);
    Transport transport = resources.register(new Transport());
    HttpServer http =
        resources.register(
            new HttpServer(transport, settings.policy(), budget, jobs, this::isReady));
    StatusRouter status = new StatusRouter(jobs, circom, timeline, metrics);
    statusUrl = settings.statusAddress().map(port -> bind(port, () -> http.listen(port, status)));
    CircomRouter api = new CircomRouter(jobs, circom, settings.maxRequestBytes());
    httpUrl = settings.httpAddress().map(port -> bind(port, () -> http.listen(port, api)));
    grpc =
        resources.register(
            new GrpcServer(
                transport,
                requested,
                settings.policy().forAddress(requested),
                budget,
                jobs,
                circom,
                metrics::scrape));
    address = bind(requested, grpc::start);
    // Runs before the listeners close, so that callers get their replies.
    resources.register(jobs::cancelAll);
    if (socketFile.isPresent()) {
      socketFile.get().restrictPermissions();
    }
    engine.onHalt().thenAccept(this::terminate);
    logConfiguration();
    preloadKeys();
  }

  /**
   * Opens the devices, binds the sockets and starts to preload keys. On failure it releases all.
   *
   * @throws BackendException if no device works or an address cannot be bound
   */
  public static Daemon start(
      DaemonSettings settings, EngineBuilder engine, Optional<Path> traceFile) throws IOException {
    Closer resources = Closer.create();
    try {
      return new Daemon(settings, engine, traceFile, resources);
    } catch (IOException | RuntimeException e) {
      try (resources) {
        throw e;
      }
    }
  }

  private static <T> T bind(Address address, Binding<T> binding) {
    try {
      return binding.bind();
    } catch (IOException e) {
      Throwable cause = Throwables.getRootCause(e);
      String reason =
          cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
      throw new BackendException("cannot listen on " + address + ": " + reason, e);
    }
  }

  private void logConfiguration() {
    Snapshot snapshot = jobs.takeSnapshot();
    for (DeviceStatus device : snapshot.engine().devices()) {
      LOG.info(
          "device {}: {}, {}",
          device.info().index(),
          Snapshot.formatName(device),
          ByteSizes.formatBytes(device.budgetBytes()));
    }
    FilecoinKeys filecoin = settings.keys().filecoin();
    LOG.info(
        "host budget {}; Filecoin parameters in {}",
        ByteSizes.formatBytes(snapshot.engine().memory().budget()),
        filecoin.directory());
    if (!snapshot.missingCircuits().isEmpty()) {
      LOG.warn("missing parameter files for {}; their jobs will fail", snapshot.missingCircuits());
    }
    if (filecoin.allowTestParameters()) {
      LOG.warn("test parameters are allowed; their proofs are not sound");
    }
    httpUrl.ifPresent(url -> LOG.info("HTTP service at {}", url));
    statusUrl.ifPresent(url -> LOG.info("status page at {}", url));
  }

  /** Jobs are accepted meanwhile, so that a PoSt does not wait for a sealing key. */
  private void preloadKeys() {
    var _ =
        CompletableFuture.allOf(
                settings.preloadedKeys().stream()
                    .map(this::preloadKey)
                    .toArray(CompletableFuture<?>[]::new))
            .thenRun(
                () -> {
                  hasPreloaded = true;
                  grpc.setServing();
                  LOG.info("listening on {}", address);
                });
  }

  private CompletableFuture<Boolean> preloadKey(String name) {
    LOG.info("preloading {}", name);
    return jobs.preloadKey(name)
        .toCompletableFuture()
        .whenComplete(
            (_, thrown) -> {
              if (thrown != null) {
                ServiceException failure = ServiceException.from(thrown);
                String message = "cannot preload " + name + ": " + failure.getMessage();
                terminate(
                    failure.code() == ErrorCode.INVALID_INPUT
                        ? new BadInputException(message, thrown)
                        : new BackendException(message, thrown));
              }
            });
  }

  /** Returns the gRPC address, with the port that was bound. */
  public Address address() {
    return address;
  }

  /** Returns the HTTP service's URL, if there is one. */
  public Optional<String> httpUrl() {
    return httpUrl;
  }

  /** Returns the status page's URL, if there is one. */
  public Optional<String> statusUrl() {
    return statusUrl;
  }

  /**
   * Starts a graceful shutdown, in which only PoSts are accepted after the drain delay. The daemon
   * terminates when no job is left, or after the drain timeout and a grace period for PoSts.
   */
  public void drain() {
    reportStopping();
    LOG.info("stopping, after {} jobs", jobs.takeSnapshot().jobs().size());
    if (settings.drainDelay().isZero()) {
      drainJobs();
    } else {
      CompletableFuture.delayedExecutor(
              settings.drainDelay().toMillis(), MILLISECONDS, Runnable::run)
          .execute(this::drainJobs);
    }
  }

  private void drainJobs() {
    Duration gracePeriod = Comparators.min(POST_GRACE_PERIOD, settings.drainTimeout());
    var _ =
        jobs.drain()
            .orTimeout(settings.drainTimeout().toMillis(), MILLISECONDS)
            .exceptionallyCompose(
                _ -> {
                  jobs.cancelAllButPosts();
                  return jobs.drain().orTimeout(gracePeriod.toMillis(), MILLISECONDS);
                })
            .whenComplete((_, _) -> termination.complete(Optional.empty()));
  }

  private boolean isReady() {
    return hasPreloaded && !isStopping;
  }

  private void reportStopping() {
    isStopping = true;
    grpc.setStopping();
  }

  private void terminate(GrottoException cause) {
    reportStopping();
    termination.complete(Optional.of(cause));
  }

  /**
   * Waits until the daemon has drained.
   *
   * @throws GrottoException as soon as a preload fails or no working device is left
   */
  public void awaitTermination() {
    Optional<GrottoException> failure = termination.join();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  /** Cancels the remaining jobs, replies to their callers, and releases every resource. */
  @Override
  public void close() throws IOException {
    termination.complete(Optional.empty());
    resources.close();
  }
}
