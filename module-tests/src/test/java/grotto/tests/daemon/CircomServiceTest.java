package grotto.tests.daemon;

import static grotto.tests.daemon.TestKeys.SMALL;
import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import grotto.server.proto.Circom.CircomProof;
import grotto.server.proto.Circom.ListKeysRequest;
import grotto.server.proto.Circom.WitnessHeader;
import grotto.server.proto.Circom.WitnessPart;
import grotto.server.proto.CircomProverGrpc;
import grotto.server.proto.Cuzk.AwaitProofRequest;
import grotto.server.proto.Cuzk.EvictSrsRequest;
import grotto.tests.Launcher;
import io.grpc.Channel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class CircomServiceTest extends DaemonFixture {
  @Test
  void twentyParallelWitnessesInChunksOfAnySizeEachGetTheirOwnProof() throws Exception {
    startDaemon("");
    Channel channel = connect();
    // One request id for all: their payloads differ.
    WitnessHeader header = SMALL.toBuilder().setRequestId("same").build();
    List<Future<CircomProof>> replies = new ArrayList<>();
    try (ExecutorService clients = Executors.newCachedThreadPool()) {
      for (int b = 1; b <= 20; b++) {
        ByteString witness = KEYS.encodeWitness(b, 3L * b);
        int chunkBytes = b * b;
        replies.add(clients.submit(() -> proveWitness(channel, header, witness, chunkBytes)));
      }
    }
    for (int b = 1; b <= 20; b++) {
      KEYS.assertProves(KEYS.small, replies.get(b - 1).get(), b);
    }
    assertFails(
        NOT_FOUND,
        "same",
        () -> engine.awaitProof(AwaitProofRequest.newBuilder().setJobId("same").build()));
    assertThat(
            CircomProverGrpc.newBlockingStub(channel)
                .listKeys(ListKeysRequest.getDefaultInstance())
                .getKeysList())
        .containsExactly("small", "wider");
  }

  @Test
  void errorsGiveTheKeysNameAndNotItsPath() throws Exception {
    Path original = Launcher.FIXTURES.resolve("circom/no-public-bn254/circuit.zkey");
    Path file = Files.createDirectory(tempDirectory.resolve("secret dir")).resolve("key.zkey");
    environment.put("GROTTO_CIRCOM_KEYS", "small=" + Files.copy(original, file));
    startDaemon("");
    ThrowingCallable call = () -> proveWitness(connect(), SMALL, KEYS.encodeWitness(11, 33), 64);
    assertThatThrownBy(call)
        .hasMessageContainingAll("INVALID_ARGUMENT", "\"small\"", "wires")
        .hasMessageNotContainingAny("secret", "key.zkey");

    Files.move(
        Files.writeString(tempDirectory.resolve("new"), "not a key"), file, REPLACE_EXISTING);
    engine.evictSRS(EvictSrsRequest.newBuilder().setCircuitId("small").build());
    assertThatThrownBy(call)
        .hasMessageContainingAll("INTERNAL", "\"small\"")
        .hasMessageNotContainingAny("secret", "key.zkey");
  }

  @Test
  void eachFaultHasItsOwnStatus() throws Exception {
    startDaemon("max_request_bytes = '1MiB'");
    Channel channel = connect();
    ByteString validWitness = KEYS.encodeWitness(11, 33);
    WitnessHeader path = SMALL.toBuilder().setKey(KEYS.small.file.toString()).build();
    assertFails(NOT_FOUND, "no key", () -> proveWitness(channel, path, validWitness, 64));
    assertFails(
        FAILED_PRECONDITION,
        "does not satisfy",
        () -> proveWitness(channel, SMALL, KEYS.encodeWitness(11, 34), 64));
    assertFails(
        INVALID_ARGUMENT,
        "the witness",
        () -> proveWitness(channel, SMALL, validWitness.substring(0, 150), 64));
    assertFails(
        INVALID_ARGUMENT, "the witness", () -> proveWitness(channel, SMALL, ByteString.EMPTY, 64));
    ByteString huge = ByteString.copyFrom(new byte[2 << 20]);
    assertFails(
        RESOURCE_EXHAUSTED, "max_request_bytes", () -> proveWitness(channel, SMALL, huge, 1 << 16));

    var callWithoutHeader = CircomProverGrpc.newBlockingV2Stub(channel).prove();
    callWithoutHeader.write(WitnessPart.newBuilder().setChunk(validWitness).build());
    assertFails(INVALID_ARGUMENT, "header", callWithoutHeader::read);
  }
}
