package grotto.tests.daemon;

import static grotto.tests.daemon.TestKeys.newPost;
import static grotto.tests.daemon.TestKeys.toProveRequest;
import static io.grpc.Status.Code.ABORTED;
import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.sample.Samples;
import grotto.server.grpc.Messages;
import grotto.server.jobs.Upload;
import grotto.server.proto.Cuzk.AwaitProofRequest;
import grotto.server.proto.Cuzk.AwaitProofResponse;
import grotto.server.proto.Cuzk.AwaitProofResponse.Status;
import grotto.server.proto.Cuzk.CancelProofRequest;
import grotto.server.proto.Cuzk.EvictSrsRequest;
import grotto.server.proto.Cuzk.GetStatusRequest;
import grotto.server.proto.Cuzk.GetStatusResponse;
import grotto.server.proto.Cuzk.PreloadSrsRequest;
import grotto.server.proto.Cuzk.Priority;
import grotto.server.proto.Cuzk.ProofKind;
import grotto.server.proto.Cuzk.ProveRequest;
import grotto.server.proto.Cuzk.SubmitProofRequest;
import grotto.server.proto.ProvingEngineGrpc;
import grotto.tests.engine.FaultyBackend;
import grotto.tests.engine.Waiting;
import io.grpc.ManagedChannel;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServiceResponse;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CuzkServiceTest extends DaemonFixture {
  private AwaitProofResponse awaitProof(String id, long millis) {
    return engine.awaitProof(
        AwaitProofRequest.newBuilder().setJobId(id).setTimeoutMs(millis).build());
  }

  private boolean cancelJob(String id) {
    return engine.cancelProof(CancelProofRequest.newBuilder().setJobId(id).build()).getWasRunning();
  }

  private GetStatusResponse getStatus() {
    return engine.getStatus(GetStatusRequest.getDefaultInstance());
  }

  private static SubmitProofRequest withPriority(Priority priority, SubmitProofRequest request) {
    return request.toBuilder().setPriority(priority).build();
  }

  @Test
  void submittedJobSurvivesAnAwaitThatTimesOutAndItsResultIsKept() throws Exception {
    startDaemon("");
    blockDevices();
    assertThat(engine.submitProof(newPost("job", 1)).getJobId()).isEqualTo("job");
    assertThat(awaitProof("job", 20).getStatus()).isEqualTo(Status.TIMEOUT);
    Waiting.waitUntil(() -> getStatus().getGpus(0).getCurrentJobId().equals("job"));
    assertThat(getStatus().getGpus(0).getCurrentProofKind()).isEqualTo("window-post");
    unblockDevices.countDown();
    KEYS.assertProves(awaitProof("job", 0), 1);
    KEYS.assertProves(awaitProof("job", 0), 1);
    assertThat(cancelJob("job")).isFalse();
    assertThat(getStatus().getTotalProofsCompleted()).isOne();
    assertFails(NOT_FOUND, "other", () -> awaitProof("other", 0));
  }

  @Test
  void aNonInteractivePorepWithoutTheSrsFailsBeforeProving() throws Exception {
    startDaemon("");
    ProofRequest sample =
        Samples.nonInteractiveRequest(FilecoinFamily.parseCircuitId("porep-2k"), 1);

    AwaitProofResponse reply =
        engine.prove(toProveRequest(Messages.toMessage(sample).build())).getResult();

    assertThat(reply.getStatus()).isEqualTo(Status.FAILED);
    assertThat(reply.getErrorMessage()).contains("fetch-params srs");
  }

  @Test
  void cancelDeadlineAndDisconnectEachStopAJob() throws Exception {
    startDaemon("");
    blockDevices();
    engine.submitProof(newPost("job", 1));
    awaitMetric("cuzk_running_jobs", 1);
    assertThat(cancelJob("job")).isTrue();
    assertThat(awaitProof("job", 0).getStatus()).isEqualTo(Status.CANCELLED);

    ProveRequest request = toProveRequest(newPost("", 1));
    assertFails(
        DEADLINE_EXCEEDED,
        "",
        () -> engine.withDeadlineAfter(500, TimeUnit.MILLISECONDS).prove(request));
    awaitMetric("grotto_proofs_cancelled_total", 2);

    ManagedChannel disconnecting = connect();
    var _ = ProvingEngineGrpc.newFutureStub(disconnecting).prove(request);
    awaitMetric("cuzk_running_jobs", 1);
    disconnecting.shutdownNow();
    awaitMetric("grotto_proofs_cancelled_total", 3);
    awaitIdle();
  }

  @Test
  void samePayloadJoinsAndOutlivesOneCallerWhileAnotherPayloadIsAnotherJob() throws Exception {
    startDaemon("");
    blockDevices();
    ProveRequest request = toProveRequest(newPost("sector", 1));
    ManagedChannel disconnecting = connect();
    var _ = ProvingEngineGrpc.newFutureStub(disconnecting).prove(request);
    awaitMetric("cuzk_running_jobs", 1);
    var remaining = ProvingEngineGrpc.newFutureStub(connect()).prove(request);
    Waiting.waitUntil(
        () ->
            getMetric("grotto_request_bytes")
                >= 3 * Upload.CALL_OVERHEAD_BYTES + 2L * request.getSerializedSize());
    String otherId = engine.submitProof(newPost("sector", 2)).getJobId();
    awaitMetric("cuzk_running_jobs", 2);
    disconnecting.shutdownNow();
    assertThat(awaitProof("sector", 100).getStatus()).isEqualTo(Status.TIMEOUT);

    unblockDevices.countDown();
    KEYS.assertProves(remaining.get().getResult(), 1);
    KEYS.assertProves(awaitProof(otherId, 0), 2);
    assertThat(remaining.get().getResult().getJobId()).isEqualTo("sector").isNotEqualTo(otherId);
    assertThat(getStatus().getTotalProofsCompleted()).isEqualTo(2);
  }

  @Test
  void keysArePreloadedAndEvictedButNotWhileInUse() throws Exception {
    startDaemon("");
    PreloadSrsRequest preload = PreloadSrsRequest.newBuilder().setCircuitId("wpost-2k").build();
    EvictSrsRequest evict = EvictSrsRequest.newBuilder().setCircuitId("wpost-2k").build();
    assertThat(engine.preloadSRS(preload).getAlreadyLoaded()).isFalse();
    assertThat(engine.preloadSRS(preload).getAlreadyLoaded()).isTrue();
    assertThat(getStatus().getLoadedSrs(0).getSizeBytes()).isGreaterThan(1 << 20);
    blockDevices();
    engine.submitProof(newPost("job", 1));
    awaitMetric("cuzk_running_jobs", 1);
    assertFails(ABORTED, "in use", () -> engine.evictSRS(evict));
    cancelJob("job");
    awaitIdle();
    assertThat(engine.evictSRS(evict).getFreedBytes()).isGreaterThan(1 << 20);
    assertThat(engine.evictSRS(evict).getWasLoaded()).isFalse();
    assertThat(getMetric("grotto_device_used_bytes")).isZero();
    assertFails(
        NOT_FOUND,
        "../x",
        () -> engine.preloadSRS(preload.toBuilder().setCircuitId("../x").build()));
    assertFails(
        INVALID_ARGUMENT,
        "no such file",
        () -> engine.preloadSRS(preload.toBuilder().setCircuitId("porep-32g").build()));
  }

  @Test
  void badRequestsGetTheErrorsThatCuzkGives() throws Exception {
    startDaemon("");
    assertFails(INVALID_ARGUMENT, "submit", () -> engine.prove(ProveRequest.getDefaultInstance()));
    assertFails(
        INVALID_ARGUMENT,
        "kind",
        () -> engine.submitProof(SubmitProofRequest.getDefaultInstance()));
    assertFails(INVALID_ARGUMENT, "256", () -> engine.submitProof(newPost("x".repeat(257), 1)));
    SubmitProofRequest stale =
        newPost("", 1).toBuilder().setRandomness(newPost("", 2).getRandomness()).build();
    AwaitProofResponse reply = engine.prove(toProveRequest(stale)).getResult();
    assertThat(reply.getStatus()).isEqualTo(Status.FAILED);
    assertThat(reply.getErrorMessage()).contains("challenge");
    assertThat(reply.getErrorCode()).isEqualTo(INVALID_ARGUMENT.value());
    assertThat(getStatus().getTotalProofsFailed()).isOne();
  }

  @Test
  void parametersThatAreNotTheNetworksAreRejectedUnlessAllowed() throws Exception {
    startDaemon(readSettings("listen = '127.0.0.1:0'", false));
    AwaitProofResponse reply = engine.prove(toProveRequest(newPost("", 1))).getResult();
    assertThat(reply.getStatus()).isEqualTo(Status.FAILED);
    assertThat(reply.getErrorMessage()).contains("published", "--allow-test-params");
  }

  @Test
  void fullQueueRejectsAllButPosts() throws Exception {
    startDaemon("max_jobs = 1");
    blockDevices();
    engine.submitProof(withPriority(Priority.NORMAL, newPost("first", 1)));
    assertFails(
        RESOURCE_EXHAUSTED,
        "full",
        () -> engine.submitProof(withPriority(Priority.NORMAL, newPost("", 2))));
    assertThat(engine.submitProof(withPriority(Priority.NORMAL, newPost("first", 1))).getJobId())
        .isEqualTo("first");
    engine.submitProof(newPost("deadline", 2));
    cancelJob("first");
    cancelJob("deadline");
  }

  @Test
  void requestBytesAreBoundedWithAReserveForAPost() throws Exception {
    startDaemon("max_request_bytes = '4MiB'");
    blockDevices();
    engine.submitProof(withPriority(Priority.NORMAL, newPaddedPost("first", 3800)));
    awaitMetric("cuzk_running_jobs", 1);
    assertFails(
        RESOURCE_EXHAUSTED,
        "max_request_bytes",
        () -> engine.submitProof(withPriority(Priority.NORMAL, newPaddedPost("", 800))));
    assertFails(
        RESOURCE_EXHAUSTED, "max_request_bytes", () -> engine.submitProof(newPaddedPost("", 2000)));
    Waiting.waitUntil(() -> getMetric("grotto_request_bytes") < 4 << 20);
    engine.submitProof(newPaddedPost("deadline", 800));
    cancelJob("first");
    cancelJob("deadline");
  }

  /** A PoSt ignores the field that PoRep uses. */
  private static SubmitProofRequest newPaddedPost(String id, int kibibytes) {
    return newPost(id, 1).toBuilder()
        .setVanillaProof(ByteString.copyFrom(new byte[kibibytes << 10]))
        .build();
  }

  @Test
  void daemonKeepsAnsweringAsItsDevicesFailAndThenTerminates() throws Exception {
    startDaemon("");
    backend.inject(FaultyBackend.failAfter(0));
    while (getMetric("grotto_device_retired") < 2) {
      assertThat(engine.prove(toProveRequest(newPost("", 1))).getResult().getStatus())
          .isEqualTo(Status.FAILED);
    }
    assertThat(getStatus().getGpusList()).allMatch(gpu -> gpu.getName().endsWith("retired"));
    assertThatThrownBy(daemon::awaitTermination).hasMessageContaining("no working device");
  }

  @Test
  void replyNamesEveryBadSectorOfAFullPartitionInOrder() throws Exception {
    startDaemon("");
    SubmitProofRequest.Builder request =
        SubmitProofRequest.newBuilder()
            .setProofKind(ProofKind.WINDOW_POST_PARTITION)
            .setRegisteredProof(13)
            .setRandomness(ByteString.copyFrom(new byte[32]));
    for (long sector = 2349; sector > 0; sector--) {
      request.addVanillaProofs(
          ByteString.copyFrom(ByteBuffer.allocate(40).order(LITTLE_ENDIAN).putLong(0, sector)));
    }
    assertThat(engine.prove(toProveRequest(request.build())).getResult().getErrorMessage())
        .endsWith(LongStream.rangeClosed(9, 2349).mapToObj(Long::toString).collect(joining(", ")));
  }

  @Test
  void errorsNameKeysAndNoServerDirectory() throws Exception {
    startDaemon("");
    AwaitProofResponse reply =
        engine
            .prove(
                toProveRequest(
                    Messages.toMessage(
                            Samples.request(CircuitId.parse("winning-2k").orElseThrow(), 1))
                        .build()))
            .getResult();
    assertThat(reply.getErrorMessage())
        .contains("no such file", "winning-2k")
        .doesNotContain(KEYS.directory.toString());
    assertThatThrownBy(
            () -> engine.preloadSRS(PreloadSrsRequest.newBuilder().setCircuitId("snap-2k").build()))
        .hasMessageContaining("snap-2k")
        .hasMessageNotContaining("/");
  }

  @Test
  void reflectionListsBothServices() throws Exception {
    startDaemon("");
    var call = ServerReflectionGrpc.newBlockingV2Stub(connect()).serverReflectionInfo();
    call.write(ServerReflectionRequest.newBuilder().setListServices("").build());
    call.halfClose();
    assertThat(call.read().getListServicesResponse().getServiceList())
        .extracting(ServiceResponse::getName)
        .contains("cuzk.v1.ProvingEngine", "grotto.v1.CircomProver", "grpc.health.v1.Health");
  }
}
