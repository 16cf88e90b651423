package grotto.tests.daemon;

import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import grotto.server.proto.Circom.CircomProof;
import grotto.server.proto.Circom.ProveInputsRequest;
import grotto.server.proto.Circom.VerifyRequest;
import grotto.server.proto.Circom.WitnessHeader;
import grotto.server.proto.CircomProverGrpc;
import grotto.tests.Launcher;
import java.net.Socket;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Inputs to proofs, over HTTP and gRPC. */
@Tag("snarkjs")
class CircomInputsTest extends HttpFixture {
  private static final String ENDLESS_INPUTS = "{\"left\": 0, \"right\": 1}";

  @BeforeEach
  void installGenerator() throws Exception {
    Multiplier.installGenerator(keyDirectory);
  }

  static ProveInputsRequest newRequest(String json) {
    return ProveInputsRequest.newBuilder()
        .setHeader(WitnessHeader.newBuilder().setKey("multiplier"))
        .setInputJson(ByteString.copyFromUtf8(json))
        .build();
  }

  @Test
  void errorsNameTheSignalOrTheAssertion() throws Exception {
    startDaemon("");
    Multiplier.assertProves(postJson(PROVE, Multiplier.formatInputs(7)).body(), 7);
    assertProblem(postJson(PROVE, "{\"left\": 3}"), 400, "invalid_input", "right");
    assertProblem(postJson(PROVE, "{\"left\": 3, \"rihgt\": 1}"), 400, "invalid_input", "rihgt");
    assertProblem(postJson(PROVE, "{\"left\": "), 400, "invalid_input", "JSON");
    assertProblem(
        postJson(PROVE, "{\"left\": 13, \"right\": 1}"),
        422,
        "false_statement",
        "Product",
        "line 8");
  }

  @Test
  void generatorThatDoesNotMatchItsKeyIsTheServersFault() throws Exception {
    Files.copy(
        Launcher.FIXTURES.resolve("circom/domain-exact-bn254/circuit.zkey"),
        keyDirectory.resolve("multiplier.zkey"),
        REPLACE_EXISTING);
    startDaemon("");
    assertProblem(postJson(PROVE, Multiplier.formatInputs(7)), 500, "internal", "wires");
  }

  @Test
  void endlessGeneratorIsStoppedByItsTimeout() throws Exception {
    environment.put("GROTTO_CIRCOM_WITNESS_TIMEOUT", "1s");
    startDaemon("");
    assertProblem(postJson(PROVE, ENDLESS_INPUTS), 422, "witness_timeout", "multiplier");
  }

  @Test
  void endlessGeneratorIsStoppedByADisconnect() throws Exception {
    environment.put("GROTTO_CIRCOM_WITNESS_TIMEOUT", "1h");
    startDaemon("");
    byte[] body = ENDLESS_INPUTS.getBytes(UTF_8);
    try (Socket _ = openRawPost("localhost", JSON, body.length, body)) {
      awaitMetric("cuzk_running_jobs", 1);
    }
    awaitMetric("grotto_proofs_cancelled_total", 1);
  }

  @Test
  void grpcProvesInputsAndVerifies() throws Exception {
    startDaemon("");
    var stub = CircomProverGrpc.newBlockingStub(connect());
    CircomProof proof = stub.proveInputs(newRequest(Multiplier.formatInputs(7)));
    Multiplier.assertProves(Multiplier.toJson(proof), 7);
    VerifyRequest.Builder request =
        VerifyRequest.newBuilder().setKey("multiplier").setProofJson(proof.getProofJson());
    assertThat(stub.verify(request.setPublicJson("[\"21\"]").build()).getValid()).isTrue();
    assertThat(stub.verify(request.setPublicJson("[\"22\"]").build()).getValid()).isFalse();
    assertFails(
        FAILED_PRECONDITION,
        "line 8",
        () -> stub.proveInputs(newRequest("{\"left\": 13, \"right\": 1}")));
  }
}
