package grotto.tests.daemon;

import static grotto.tests.daemon.TestKeys.SMALL;
import static grotto.tests.daemon.TestKeys.newPost;
import static grotto.tests.daemon.TestKeys.toProveRequest;
import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import grotto.server.jobs.Upload;
import grotto.server.proto.Circom.WitnessPart;
import grotto.server.proto.CircomProverGrpc;
import grotto.server.proto.Cuzk.SubmitProofRequest;
import grotto.server.proto.ProvingEngineGrpc;
import grotto.tests.engine.Waiting;
import io.grpc.ManagedChannel;
import java.util.Collections;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No client can exhaust the heap, or keep the request budget from other clients. */
class RequestLimitsTest extends DaemonFixture {
  private static final WitnessPart HEADER = WitnessPart.newBuilder().setHeader(SMALL).build();

  private static WitnessPart newChunk(int byteCount) {
    return WitnessPart.newBuilder().setChunk(ByteString.copyFrom(new byte[byteCount])).build();
  }

  @Test
  void decompressedBytesAreCounted() throws Exception {
    startDaemon("max_request_bytes = '1MiB'");
    var upload = CircomProverGrpc.newBlockingV2Stub(connect()).withCompression("gzip").prove();
    upload.write(HEADER);
    assertFails(
        RESOURCE_EXHAUSTED,
        "max_request_bytes",
        () -> {
          for (int i = 0; i < 8; i++) {
            upload.write(newChunk(1 << 18));
          }
          upload.halfClose();
          upload.read();
        });

    var gzip = engine.withCompression("gzip");
    SubmitProofRequest large =
        newPost("", 1).toBuilder().setVanillaProof(newChunk(4 << 20).getChunk()).build();
    assertFails(RESOURCE_EXHAUSTED, "max_request_bytes", () -> gzip.submitProof(large));
    KEYS.assertProves(gzip.prove(toProveRequest(newPost("", 1))).getResult(), 1);
  }

  @Test
  void openStreamsAreCountedAndDoNotExcludeAPost() throws Exception {
    startDaemon("max_request_bytes = " + (10 * Upload.CALL_OVERHEAD_BYTES + 4096));
    ManagedChannel channel = connect();
    var stub = CircomProverGrpc.newBlockingV2Stub(channel);
    for (int i = 0; i < 10; i++) {
      stub.prove().write(HEADER);
    }
    Waiting.waitUntil(() -> getMetric("grotto_request_bytes") > 11 * Upload.CALL_OVERHEAD_BYTES);
    assertFails(RESOURCE_EXHAUSTED, "max_request_bytes", () -> stub.prove().read());
    KEYS.assertProves(engine.prove(toProveRequest(newPost("", 1))).getResult(), 1);
    channel.shutdownNow();
  }

  @Test
  void stalledUploadIsEndedButAWaitingCallerIsNot() throws Exception {
    startDaemon("upload_timeout = '2s'");
    blockDevices();
    var waiting = ProvingEngineGrpc.newFutureStub(connect()).prove(toProveRequest(newPost("", 1)));
    awaitMetric("cuzk_running_jobs", 1);
    var stalled = CircomProverGrpc.newBlockingV2Stub(connect()).prove();
    stalled.write(HEADER);
    stalled.write(newChunk(1 << 20));
    assertFails(DEADLINE_EXCEEDED, "daemon.upload_timeout", stalled::read);
    Waiting.waitUntil(() -> getMetric("grotto_request_bytes") < 1 << 20);
    unblockDevices.countDown();
    KEYS.assertProves(waiting.get().getResult(), 1);
  }

  @Test
  void messageOfManyTinyFieldsIsRejectedBeforeItIsParsed() throws Exception {
    startDaemon("");
    SubmitProofRequest request =
        newPost("", 1).toBuilder()
            .addAllVanillaProofs(Collections.nCopies(20_000, ByteString.copyFromUtf8("x")))
            .build();
    assertFails(INVALID_ARGUMENT, "16384 fields", () -> engine.prove(toProveRequest(request)));
  }

  /** gRPC's default policy closes the connection at the fourth ping, after 40 s. */
  @Test
  @Tag("large")
  void keepalivePingsEveryTenSecondsArePermitted() throws Exception {
    startDaemon("");
    blockDevices();
    ManagedChannel channel =
        closeAfterTest(
            transport
                .newChannelBuilder(daemon.address())
                .usePlaintext()
                .keepAliveTime(10, SECONDS)
                .build());
    var caller = ProvingEngineGrpc.newFutureStub(channel).prove(toProveRequest(newPost("", 1)));
    SECONDS.sleep(55);
    assertThat(caller).isNotDone();
    unblockDevices.countDown();
    KEYS.assertProves(caller.get().getResult(), 1);
  }
}
