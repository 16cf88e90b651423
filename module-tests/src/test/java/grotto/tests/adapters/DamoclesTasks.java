package grotto.tests.adapters;

import grotto.filecoin.ProofRequest;
import grotto.filecoin.vanilla.CommitEnvelope;
import grotto.tests.filecoin.FilecoinPeer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;

/** The sealed fixtures as Damocles's tasks, in serde's JSON. */
final class DamoclesTasks {
  private DamoclesTasks() {}

  static ProofRequest readFixture(String circuit) throws IOException {
    return ProofRequest.read(FilecoinPeer.SEALED.resolve(circuit + ".json"));
  }

  static String formatCommitTask(ProofRequest request) {
    ByteBuffer c1 = CommitEnvelope.read(request.vanillaProof()).json().duplicate();
    // The prover id is the miner's number 1000 in LEB128.
    ByteBuffer proverId = ByteBuffer.allocate(32).put(0, new byte[] {(byte) 0xe8, 7});
    return "{\"c1out\":%s,\"prover_id\":%s,\"sector_id\":%d,\"miner_id\":%d}"
        .formatted(
            StandardCharsets.UTF_8.decode(c1),
            toList(proverId),
            request.sectorNumber(),
            request.minerId());
  }

  static String formatUpdateTask(ProofRequest request) {
    return """
    {"registered_proof":"StackedDrg2KiBV1","vannilla_proofs":%s,\
    "comm_r_old":%s,"comm_r_new":%s,"comm_d_new":%s}\
    """
        .formatted(
            request.vanillaProofs().stream().map(DamoclesTasks::toList).toList(),
            toList(request.commROld()),
            toList(request.commRNew()),
            toList(request.commDNew()));
  }

  private static List<Integer> toList(ByteBuffer bytes) {
    return IntStream.range(bytes.position(), bytes.limit())
        .mapToObj(index -> Byte.toUnsignedInt(bytes.get(index)))
        .toList();
  }
}
