package grotto.server.grpc;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import grotto.server.jobs.CircomService;
import grotto.server.jobs.JobService;
import grotto.server.jobs.RequestBudget;
import grotto.server.net.AccessPolicy;
import grotto.server.net.Address;
import grotto.server.net.Transport;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.slf4j.LoggerFactory;

/** Serves cuzk's service, the circom service, health and reflection on one address. */
public final class GrpcServer implements Closeable {
  private static final int SHUTDOWN_TIMEOUT_SECONDS = 2;

  /** Half the 10 s that is grpc-go's minimum ping interval, to allow for jitter. */
  private static final int MIN_PING_INTERVAL_SECONDS = 5;

  /** gRPC logs a warning with a stack trace for every rejected or dropped call. */
  private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

  private final HealthStatusManager health = new HealthStatusManager();
  private final Address address;
  private final Server server;

  /** Configures the server. Its health is NOT_SERVING until {@link #setServing}. */
  public GrpcServer(
      Transport transport,
      Address address,
      AccessPolicy policy,
      RequestBudget budget,
      JobService jobs,
      CircomService circom,
      Supplier<String> metrics) {
    this.address = address;
    boolean isDebugEnabled = LoggerFactory.getLogger(GrpcServer.class).isDebugEnabled();
    GRPC_LOG.setLevel(isDebugEnabled ? Level.INFO : Level.SEVERE);
    NettyServerBuilder builder =
        transport
            .newServerBuilder(address)
            // Detects vanished clients, so that their jobs are cancelled.
            .keepAliveTime(1, MINUTES)
            .permitKeepAliveTime(MIN_PING_INTERVAL_SECONDS, SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .addStreamTracerFactory(UploadTracer.createFactory(budget))
            .intercept(new AuthInterceptor(policy));
    List<BindableService> services = new ArrayList<>();
    services.add(new CuzkAdapter(jobs, metrics));
    services.add(health.getHealthService());
    services.add(ProtoReflectionServiceV1.newInstance());
    if (policy.isConfidential(address)) {
      services.add(new CircomAdapter(jobs, circom));
    }
    services.forEach(service -> builder.addService(UploadInterceptor.wrapService(service)));
    policy.tls().ifPresent(tls -> builder.sslContext(tls.grpcContext()));
    server = builder.build();
    setHealth(ServingStatus.NOT_SERVING);
  }

  /** Binds the address, and returns it with the port that was bound. */
  public Address start() throws IOException {
    server.start();
    return address.file().isPresent() ? address : address.withPort(server.getPort());
  }

  /** Reports SERVING, unless {@link #setStopping} has been called. */
  public void setServing() {
    setHealth(ServingStatus.SERVING);
  }

  /** Reports NOT_SERVING permanently. */
  public void setStopping() {
    health.enterTerminalState();
  }

  private void setHealth(ServingStatus status) {
    health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, status);
    server
        .getImmutableServices()
        .forEach(service -> health.setStatus(service.getServiceDescriptor().getName(), status));
  }

  /** Sends the replies that are pending, and closes every connection. */
  @Override
  public void close() {
    try {
      server.shutdown().awaitTermination(SHUTDOWN_TIMEOUT_SECONDS, SECONDS);
      server.shutdownNow().awaitTermination();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
