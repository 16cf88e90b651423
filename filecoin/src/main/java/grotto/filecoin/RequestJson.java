package grotto.filecoin;

import static grotto.filecoin.ProofRequest.NONE;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import grotto.api.BadInputException;
import grotto.filecoin.chain.Nodes;
import grotto.filecoin.circuit.ProofKind;
import grotto.filecoin.vanilla.Json;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;

/** Protobuf's JSON form of {@code SubmitProofRequest}, with keys in either of its two spellings. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
@JsonIgnoreProperties({"requestId", "request_id", "priority"})
final class RequestJson {
  /** The kinds in the order of their numbers, which start at 1, and their names. */
  private static final List<ProofKind> KINDS =
      List.of(ProofKind.POREP, ProofKind.SNAP, ProofKind.WINDOW_POST, ProofKind.WINNING_POST);

  private static final List<String> KIND_NAMES =
      List.of("POREP_SEAL_COMMIT", "SNAP_DEALS_UPDATE", "WINDOW_POST_PARTITION", "WINNING_POST");

  @JsonAlias("proof_kind")
  private String proofKind = "";

  @JsonAlias("sector_size")
  @JsonFormat(shape = JsonFormat.Shape.STRING)
  private long sectorSize;

  @JsonAlias("registered_proof")
  @JsonFormat(shape = JsonFormat.Shape.STRING)
  private long registeredProof;

  @JsonAlias("sector_number")
  @JsonFormat(shape = JsonFormat.Shape.STRING)
  private long sectorNumber;

  @JsonAlias("miner_id")
  @JsonFormat(shape = JsonFormat.Shape.STRING)
  private long minerId;

  @JsonAlias("partition_index")
  private int partitionIndex;

  private ByteBuffer randomness = NONE;

  @JsonAlias("comm_r_old")
  private ByteBuffer commROld = NONE;

  @JsonAlias("comm_r_new")
  private ByteBuffer commRNew = NONE;

  @JsonAlias("comm_d_new")
  private ByteBuffer commDNew = NONE;

  @JsonAlias("vanilla_proof")
  private ByteBuffer vanillaProof = NONE;

  @JsonAlias("vanilla_proofs")
  // Text, so that the thousands of a WindowPoSt can be decoded in parallel.
  private List<String> vanillaProofs = List.of();

  static ProofRequest read(ByteBuffer bytes) {
    RequestFormat format = RequestFormat.detect(bytes);
    Checks.require(
        format != RequestFormat.CHAIN_DATA, "holds only chain data; proving needs the openings");
    if (format == RequestFormat.COMMIT_OUTPUT) {
      return ProofRequest.ofCommitOutput(bytes);
    }
    RequestJson json = Json.read(bytes, RequestJson.class);
    return new ProofRequest(
        parseKind(json.proofKind),
        json.sectorSize,
        json.registeredProof,
        json.vanillaProof,
        Checks.mapIndices(
            json.vanillaProofs.size(),
            i -> "vanillaProofs/" + i,
            i -> ByteBuffer.wrap(Json.decodeBase64(json.vanillaProofs.get(i)))),
        json.sectorNumber,
        json.minerId,
        json.randomness,
        json.partitionIndex,
        json.commROld,
        json.commRNew,
        json.commDNew);
  }

  static byte[] write(ProofRequest request) {
    RequestJson json = new RequestJson();
    json.proofKind = KIND_NAMES.get(KINDS.indexOf(request.kind()));
    json.sectorSize = request.sectorSize();
    json.registeredProof = request.registeredProof();
    json.vanillaProof = request.vanillaProof();
    json.vanillaProofs =
        request.vanillaProofs().stream()
            .map(proof -> Base64.getEncoder().encodeToString(Nodes.copyBytes(proof)))
            .toList();
    json.sectorNumber = request.sectorNumber();
    json.minerId = request.minerId();
    json.randomness = request.randomness();
    json.partitionIndex = request.partitionIndex();
    json.commROld = request.commROld();
    json.commRNew = request.commRNew();
    json.commDNew = request.commDNew();
    return Json.write(json);
  }

  static ProofKind parseKind(String nameOrNumber) {
    for (int i = 0; i < KINDS.size(); i++) {
      if (nameOrNumber.equals(KIND_NAMES.get(i)) || nameOrNumber.equals(Integer.toString(i + 1))) {
        return KINDS.get(i);
      }
    }
    throw new BadInputException("proofKind must be one of " + String.join(", ", KIND_NAMES));
  }

  /** A misspelt key would otherwise leave its field at zero, which often means "do not check". */
  @JsonAnySetter
  @SuppressWarnings("DoNotCallSuggester") // Only Jackson calls it.
  void rejectUnknownKey(String key, Object value) {
    throw new BadInputException("unknown key");
  }
}
