package grotto.filecoin.chain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import grotto.api.field.Element;
import grotto.filecoin.circuit.ProofKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SealTest {
  /** Some rules, such as version 1.0's truncation to 32 bits, affect only the largest sectors. */
  @Test
  void publicInputsEqualUpstreamsForEveryProofNumber() throws IOException {
    Path upstream = Path.of(System.getProperty("grotto.fixtures"), "filecoin/seal-inputs.tsv");

    assertThat(IntStream.range(0, 20).mapToObj(number -> number + "\t" + digestOfInputs(number)))
        .containsExactlyElementsOf(Files.readAllLines(upstream));
  }

  private static HashCode digestOfInputs(int number) {
    RegisteredProof proof = new RegisteredProof(ProofKind.POREP, number);
    Element commR = Nodes.read("comm_r", ByteBuffer.wrap(repeated(1)));
    Element commD = Nodes.read("comm_d", ByteBuffer.wrap(repeated(2)));
    Element replicaId =
        Seal.replicaId(proof, 1_234_567, 89, HashCode.fromBytes(repeated(3)), commD);
    Seal seal = new Seal(proof, replicaId, commD, commR, HashCode.fromBytes(repeated(4)));
    Hasher sha256 = Hashing.sha256().newHasher();
    for (int partition = 0; partition < seal.partitionCount(); partition++) {
      seal.publicInputs(partition).forEach(input -> sha256.putBytes(input.toBytes()));
    }
    return sha256.hash();
  }

  private static byte[] repeated(int value) {
    byte[] bytes = new byte[32];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }
}
