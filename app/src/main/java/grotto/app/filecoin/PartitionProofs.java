package grotto.app.filecoin;

import grotto.api.BadInputException;
import grotto.filecoin.VerifyInfo;
import grotto.prover.format.CompressedProofs;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Reads files of 192 bytes per partition. */
final class PartitionProofs {
  private PartitionProofs() {}

  /** Pairs each proof in {@code file} with the public inputs of its partition. */
  static List<ProvedStatement> read(Path file, VerifyInfo info) {
    List<Proof> proofs = CompressedProofs.read(file);
    if (proofs.size() != info.partitionCount()) {
      throw new BadInputException(
          "%s has %d partitions, but %s needs %d"
              .formatted(file, proofs.size(), info.circuitId(), info.partitionCount()));
    }
    return IntStream.range(0, proofs.size())
        .parallel()
        .mapToObj(k -> new ProvedStatement(proofs.get(k), info.derivePublicInputs(k)))
        .toList();
  }

  /** Describes the invalid {@code partitions} of one proof file. */
  static String describeInvalid(
      Path proof, Path request, VerifyInfo info, List<Integer> partitions) {
    return "%s does not prove %s%s"
        .formatted(
            proof, request, info.partitionCount() == 1 ? "" : ", in partitions " + partitions);
  }
}
