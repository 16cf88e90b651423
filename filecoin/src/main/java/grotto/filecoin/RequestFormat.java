package grotto.filecoin;

import grotto.api.BadInputException;
import grotto.filecoin.vanilla.Json;
import java.nio.ByteBuffer;
import java.util.Optional;
import tools.jackson.core.JsonParser;

/** The JSON documents that describe a proof. */
enum RequestFormat {
  /** cuzk's {@code SubmitProofRequest}. */
  SUBMIT_REQUEST,
  /** A C1 output, wrapped or bare. */
  COMMIT_OUTPUT,
  /** The chain data alone, which is sufficient to verify a proof. */
  CHAIN_DATA;

  /** Reads up to the first key that only one format has. */
  static RequestFormat detect(ByteBuffer json) {
    return Json.scanKeys(json, RequestFormat::classifyKey)
        .orElseThrow(
            () ->
                new BadInputException(
                    "it has no proofKind or kind, and is not a C1 output either"));
  }

  private static Optional<RequestFormat> classifyKey(String key, JsonParser value) {
    return Optional.ofNullable(
        switch (key) {
          case "proofKind", "proof_kind" -> SUBMIT_REQUEST;
          case "kind" -> CHAIN_DATA;
          case "Phase1Out", "comm_r" -> COMMIT_OUTPUT;
          case "vanilla_proofs" -> value.isExpectedStartObjectToken() ? COMMIT_OUTPUT : null;
          default -> null;
        });
  }
}
