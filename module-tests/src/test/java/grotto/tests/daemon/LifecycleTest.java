package grotto.tests.daemon;

import static grotto.tests.daemon.TestKeys.SMALL;
import static grotto.tests.daemon.TestKeys.newPost;
import static grotto.tests.daemon.TestKeys.toProveRequest;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.server.proto.Cuzk.AwaitProofResponse;
import grotto.server.proto.Cuzk.ProofKind;
import grotto.server.proto.ProvingEngineGrpc;
import grotto.tests.engine.Waiting;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Startup and graceful shutdown. */
class LifecycleTest extends DaemonFixture {
  private ServingStatus checkHealth() {
    return HealthGrpc.newBlockingStub(connect())
        .check(HealthCheckRequest.newBuilder().setService("cuzk.v1.ProvingEngine").build())
        .getStatus();
  }

  /** Starts a job that is not a PoSt. The result is its status. */
  private CompletableFuture<Status.Code> startCircomJob() {
    return CompletableFuture.supplyAsync(
            () -> {
              try {
                proveWitness(connect(), SMALL, KEYS.encodeWitness(11, 33), 64);
                return Status.Code.OK;
              } catch (Exception e) {
                throw new CompletionException(e);
              }
            },
            Thread::startVirtualThread)
        .exceptionally(failure -> Status.fromThrowable(failure).getCode());
  }

  @Test
  void drainFinishesJobsAndAcceptsOnlyPostsUntilNoneIsLeft() throws Exception {
    startDaemon("");
    blockDevices();
    assertThat(checkHealth()).isEqualTo(ServingStatus.SERVING);
    var running = startCircomJob();
    awaitMetric("cuzk_running_jobs", 1);
    daemon.drain();
    assertThat(checkHealth()).isEqualTo(ServingStatus.NOT_SERVING);
    assertThat(startCircomJob().get()).isEqualTo(UNAVAILABLE);
    var seal = newPost("seal", 1).toBuilder().setProofKind(ProofKind.POREP_SEAL_COMMIT).build();
    assertFails(UNAVAILABLE, "stopping", () -> engine.submitProof(seal));
    var post = ProvingEngineGrpc.newFutureStub(connect()).prove(toProveRequest(newPost("", 2)));
    awaitMetric("cuzk_running_jobs", 2);

    unblockDevices.countDown();
    daemon.awaitTermination();
    KEYS.assertProves(post.get().getResult(), 2);
    assertThat(running.get()).isEqualTo(Status.Code.OK);
    assertFails(UNAVAILABLE, "stopping", () -> engine.submitProof(newPost("late", 3)));
  }

  @Test
  void drainTimeoutCancelsOtherJobsFirstAndPostsAfterTheirGracePeriod() throws Exception {
    startDaemon("drain_timeout = '1s'");
    blockDevices();
    var circom = startCircomJob();
    var post = ProvingEngineGrpc.newFutureStub(connect()).prove(toProveRequest(newPost("", 1)));
    awaitMetric("cuzk_running_jobs", 2);
    daemon.drain();
    assertThat(circom.get()).isEqualTo(Status.Code.CANCELLED);
    daemon.awaitTermination();
    assertThat(post).isNotDone();
    daemon.close();
    engine = null;
    assertThat(post.get().getResult().getStatus()).isEqualTo(AwaitProofResponse.Status.CANCELLED);
  }

  @Test
  void jobsAreAcceptedDuringTheDrainDelay() throws Exception {
    startDaemon("drain_delay = '1h'");
    daemon.drain();
    assertThat(checkHealth()).isEqualTo(ServingStatus.NOT_SERVING);
    assertThat(startCircomJob().get()).isEqualTo(Status.Code.OK);
  }

  @Test
  void daemonIsHealthyOnlyAfterItsPreload() throws Exception {
    environment.put("GROTTO_SRS_PRELOAD", "small");
    backend.inject(
        call -> {
          if (call.name.equals("load")) {
            Waiting.pollCheckpointsUntil(unblockDevices);
          }
          return call.proceed();
        });
    startDaemon("");
    assertThat(checkHealth()).isEqualTo(ServingStatus.NOT_SERVING);
    unblockDevices.countDown();
    Waiting.waitUntil(() -> checkHealth() == ServingStatus.SERVING);
  }

  @Test
  void failedPreloadTerminatesTheDaemon() throws Exception {
    environment.put("GROTTO_SRS_PRELOAD", "small,winning-2k");
    startDaemon("");
    assertThatThrownBy(daemon::awaitTermination)
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("cannot preload winning-2k", "no such file");
    assertThat(checkHealth()).isEqualTo(ServingStatus.NOT_SERVING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GROTTO_DAEMON_LISTEN", "GROTTO_DAEMON_STATUS_LISTEN"})
  void failedBindIsAMachineFailure(String variable) throws Exception {
    try (ServerSocket occupied = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      environment.put(variable, "127.0.0.1:" + occupied.getLocalPort());
      assertThatThrownBy(() -> startDaemon(""))
          .isInstanceOf(BackendException.class)
          .hasMessageContainingAll("cannot listen on 127.0.0.1", "in use");
    }
  }
}
