package grotto.app.daemon.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.BadInputException;
import grotto.filecoin.ProofRequest;
import grotto.prover.engine.Priority;
import grotto.server.client.CallOptions;
import grotto.server.client.GrpcClient;
import grotto.server.client.HttpProvingClient;
import grotto.server.proto.Circom.CircomProof;
import grotto.server.proto.Cuzk.AwaitProofResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Turns a Filecoin request file, or a circom file and a key, into a job. A picocli mixin. */
final class JobOptions {
  /** Sends one job and waits for its proof. It may be called any number of times. */
  interface JobSender {
    Reply sendJob(String requestId) throws IOException, InterruptedException;
  }

  /** The content of each output file, and a one-line summary of the job. */
  record Reply(List<byte[]> files, String summary) {}

  @Option(
      names = "--key",
      paramLabel = "NAME",
      description =
          "One of the daemon's circom keys; INPUT is then an input .json or a .wtns file.")
  private @Nullable String key;

  @Option(
      names = "--priority",
      paramLabel = "LEVEL",
      description = "low, normal, high or critical (default: by the proof's kind).")
  private @Nullable Priority priority;

  @Option(names = "--timeout", paramLabel = "SECONDS", description = "Cancel a job after this.")
  private @Nullable Double timeoutSeconds;

  boolean isCircom() {
    return key != null;
  }

  JobSender createSender(GrpcClient client, Path file) throws IOException {
    if (key != null) {
      String keyName = key;
      if (isInputJson(file)) {
        byte[] json = Files.readAllBytes(file);
        return id -> toReply(client.proveInputs(keyName, json, toCallOptions(id)));
      }
      return id -> toReply(client.proveWitness(keyName, file, toCallOptions(id)));
    }
    try {
      ProofRequest request = ProofRequest.read(file);
      return id -> toReply(client.proveRequest(request, toCallOptions(id)));
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
  }

  JobSender createSender(HttpProvingClient client, Path file) throws IOException {
    String keyName = key;
    if (keyName == null || priority != null) {
      throw new BadInputException("--http needs --key, and does not support --priority");
    }
    byte[] body = Files.readAllBytes(file);
    return id -> {
      String reply = client.prove(keyName, body, isInputJson(file), toCallOptions(id).timeout());
      return new Reply(List.of(reply.getBytes(UTF_8)), "over HTTP");
    };
  }

  private static boolean isInputJson(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
  }

  private CallOptions toCallOptions(String requestId) {
    return new CallOptions(
        requestId,
        priority,
        timeoutSeconds == null ? null : Duration.ofMillis((long) (timeoutSeconds * 1e3)));
  }

  private static Reply toReply(AwaitProofResponse result) {
    return new Reply(
        List.of(result.getProof().toByteArray()),
        "key %d ms, queue %d ms, witnesses %d ms, devices %d ms"
            .formatted(
                result.getSrsLoadMs(),
                result.getQueueWaitMs(),
                result.getSynthesisMs(),
                result.getGpuComputeMs()));
  }

  private static Reply toReply(CircomProof proof) {
    return new Reply(
        List.of(proof.getProofJson().getBytes(UTF_8), proof.getPublicJson().getBytes(UTF_8)),
        "on " + proof.getDevice());
  }
}
