package grotto.filecoin;

import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.ProofKind;
import grotto.filecoin.circuit.SectorSize;
import grotto.filecoin.vanilla.Json;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** Finds a saved request's circuit from its top-level keys, which usually precede its openings. */
final class CircuitDetector {
  private @Nullable ProofKind kind;
  private long sectorSize;
  private long registeredProof;

  private CircuitDetector() {}

  static Optional<CircuitId> detect(ByteBuffer json) {
    return Json.scanKeys(json, new CircuitDetector()::visit);
  }

  private Optional<CircuitId> visit(String key, JsonParser value) {
    switch (key) {
      case "proofKind", "proof_kind" -> kind = RequestJson.parseKind(value.getValueAsString(""));
      case "Phase1Out" -> kind = ProofKind.POREP;
      case "sectorSize", "sector_size", "SectorSize" -> sectorSize = value.getValueAsLong();
      case "registeredProof", "registered_proof" -> {
        String text = value.getValueAsString("");
        if (text.startsWith(RegisteredProof.SEAL_NAME_PREFIX)) {
          return Optional.of(RegisteredProof.ofSealName(text).circuit());
        }
        registeredProof = value.getValueAsLong();
      }
      default -> {}
    }
    ProofKind knownKind = kind;
    if (knownKind == null) {
      return Optional.empty();
    }
    return registeredProof != 0
        ? Optional.of(new RegisteredProof(knownKind, registeredProof).circuit())
        : Arrays.stream(SectorSize.values())
            .filter(size -> size.bytes() == sectorSize)
            .findFirst()
            .map(size -> new CircuitId(knownKind, size));
  }
}
