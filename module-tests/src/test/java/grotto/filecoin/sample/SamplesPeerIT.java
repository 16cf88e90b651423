package grotto.filecoin.sample;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.ProofKind;
import grotto.tests.filecoin.FilecoinPeer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Upstream accepts the openings of every sample, and derives the same public inputs from it. */
@Tag("peers")
class SamplesPeerIT {
  @TempDir private Path work;

  @ParameterizedTest
  @MethodSource("grotto.filecoin.circuit.CircuitId#all")
  void everyCircuit(CircuitId circuit) throws IOException {
    assertUpstreamAgrees(Samples.request(circuit, 2));
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 7, 8, 9, 10, 11, 12, 13, 14})
  void aLaterPartitionOfEveryWindowPost(int number) throws IOException {
    RegisteredProof proof = new RegisteredProof(ProofKind.WINDOW_POST, number);
    assertUpstreamAgrees(PostSample.request(proof, 2, 3, new SplittableRandom(number)));
  }

  @Test
  void aNonInteractivePorep() throws IOException {
    assertUpstreamAgrees(
        Samples.nonInteractiveRequest(FilecoinFamily.parseCircuitId("porep-2k"), 2));
  }

  private void assertUpstreamAgrees(ProofRequest request) throws IOException {
    Path file = Files.write(work.resolve("request.json"), request.toJson());
    FilecoinStatement statement = FilecoinStatement.of(request);

    assertThat(FilecoinPeer.run("inputs", file).succeeds().lines())
        .containsExactlyElementsOf(
            IntStream.range(0, statement.partitions())
                .mapToObj(statement::publicInputs)
                .map(
                    inputs ->
                        inputs.stream()
                            .map(i -> i.toBigInteger().toString(16))
                            .collect(joining(" ")))
                .toList());
  }
}
