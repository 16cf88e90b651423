package grotto.filecoin.sample;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.circuit.CircuitId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplesTest {
  @ParameterizedTest
  @ValueSource(strings = {"porep-2k", "snap-2k", "wpost-2k", "wpost-512m", "winning-64g"})
  void aSampleSatisfiesItsCircuitAndDependsOnlyOnItsSeed(String name) {
    CircuitId circuit = FilecoinFamily.parseCircuitId(name);
    ProofRequest request = Samples.request(circuit, 7);
    FilecoinStatement statement = FilecoinStatement.of(ProofRequest.read(request.toJson()));

    assertThat(statement.circuitId()).isEqualTo(circuit);
    assertThat(FilecoinFamily.compile(circuit).check(statement.partition(0))).isEmpty();
    assertThat(Samples.request(circuit, 7)).isEqualTo(request);
    assertThat(Samples.request(circuit, 8)).isNotEqualTo(request);
  }

  @Test
  void aNonInteractiveSampleSatisfiesItsCircuit() {
    CircuitId circuit = FilecoinFamily.parseCircuitId("porep-2k");
    FilecoinStatement statement = FilecoinStatement.of(Samples.nonInteractiveRequest(circuit, 7));

    assertThat(statement.partitions()).isEqualTo(13);
    assertThat(statement.verifyInfo().requiresAggregation()).isTrue();
    assertThat(FilecoinFamily.compile(circuit).check(statement.partition(12))).isEmpty();
  }
}
