package grotto.filecoin;

import static grotto.filecoin.Checks.require;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonAutoDetect;
import grotto.api.BadInputException;
import grotto.filecoin.chain.CommitmentCid;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.circuit.ProofKind;
import grotto.filecoin.circuit.SectorSize;
import grotto.filecoin.vanilla.Json;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a {@link VerifyInfo}. A commitment is a CID or base64; other bytes are base64.
 */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class ChainDataJson {
  record Sector(long sectorNumber, String commR) {}

  private String kind = "";
  private @Nullable Long registeredProof;
  private @Nullable Long minerId;
  private @Nullable Long sectorNumber;
  private @Nullable String commR;
  private @Nullable String commD;
  private @Nullable String commROld;
  private @Nullable String commRNew;
  private @Nullable String commDNew;
  private byte @Nullable [] ticket;
  private byte @Nullable [] seed;
  private byte @Nullable [] randomness;
  private List<Sector> sectors = List.of();

  static VerifyInfo read(ByteBuffer bytes) {
    return Json.read(bytes, ChainDataJson.class).toVerifyInfo();
  }

  private VerifyInfo toVerifyInfo() {
    long proof = requireKey("registeredProof", registeredProof);
    return switch (kind) {
      case "porep" ->
          VerifyInfo.ofSeal(
              proof,
              requireKey("minerId", minerId),
              requireKey("sectorNumber", sectorNumber),
              decodeCommitment("commR", commR, CommitmentCid.SEALED),
              decodeCommitment("commD", commD, CommitmentCid.UNSEALED),
              requireKey("ticket", ticket),
              seed == null && new RegisteredProof(ProofKind.POREP, proof).isNonInteractive()
                  ? new byte[SectorSize.NODE_BYTES]
                  : requireKey("seed", seed));
      case "snap" ->
          VerifyInfo.ofUpdate(
              proof,
              decodeCommitment("commROld", commROld, CommitmentCid.SEALED),
              decodeCommitment("commRNew", commRNew, CommitmentCid.SEALED),
              decodeCommitment("commDNew", commDNew, CommitmentCid.UNSEALED));
      case "wpost" ->
          VerifyInfo.ofWindowPost(proof, requireKey("randomness", randomness), decodeSectors());
      case "winning" -> {
        Checks.requireCount("sectors", sectors, 1);
        Map.Entry<Long, byte[]> sector = decodeSectors().entrySet().iterator().next();
        yield VerifyInfo.ofWinningPost(
            proof, requireKey("randomness", randomness), sector.getKey(), sector.getValue());
      }
      default -> throw new BadInputException("kind must be porep, snap, wpost or winning");
    };
  }

  private Map<Long, byte[]> decodeSectors() {
    Map<Long, byte[]> commRs = new HashMap<>();
    for (Sector sector : sectors) {
      String name = "sector " + sector.sectorNumber;
      byte[] value = decodeCommitment(name + ": commR", sector.commR, CommitmentCid.SEALED);
      byte[] earlier = commRs.put(sector.sectorNumber, value);
      require(earlier == null || Arrays.equals(earlier, value), name + " has two different commR");
    }
    return commRs;
  }

  private static byte[] decodeCommitment(String key, @Nullable String value, CommitmentCid type) {
    String text = requireKey(key, value);
    try {
      return text.length() >= CommitmentCid.MIN_LENGTH
          ? type.decode(text)
          : Json.decodeBase64(text);
    } catch (BadInputException e) {
      throw new BadInputException(key + ": " + e.getMessage(), e);
    }
  }

  private static <T> T requireKey(String key, @Nullable T value) {
    if (value == null) {
      throw new BadInputException(key + " is missing");
    }
    return value;
  }

  @JsonAnySetter
  @SuppressWarnings("DoNotCallSuggester") // Only Jackson calls it.
  void rejectUnknownKey(String key, Object value) {
    throw new BadInputException("unknown key");
  }
}
