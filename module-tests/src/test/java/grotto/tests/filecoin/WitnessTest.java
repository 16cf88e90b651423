package grotto.tests.filecoin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import grotto.api.batch.BatchRunner;
import grotto.api.r1cs.Witness;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.internal.circuit.Hashes;
import grotto.filecoin.sample.Samples;
import java.io.IOException;
import java.util.Collections;
import java.util.ServiceLoader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Witnesses of really sealed sectors, with their hashes batched on the CPU backend's lanes. */
class WitnessTest {
  /** Batches start only in a process that has hashed a few thousand nodes of an arity. */
  @BeforeAll
  static void startBatches() {
    assertThat(ServiceLoader.load(BatchRunner.class)).isNotEmpty();
    for (int arity : new int[] {2, 8}) {
      Hashes.TREE.hashAll(
          Collections.nCopies(2048, Collections.nCopies(arity, Hashes.FIELD.one())));
    }
  }

  /** The digests are from "filecoin-peer witness REQUEST", which runs upstream's circuits. */
  @ParameterizedTest
  @CsvSource({
    "porep-2k, d6c88f8f301f1d9641d7a6ff2dc3d14cb1d0d83ca60dc3366dd3cdf3ea8d9d97",
    "snap-2k, 190424f64241e395eac14b45ff6774372303d78a740101aea0e33265540ff8bf"
  })
  void everyWireEqualsUpstreams(String name, String digest) throws IOException {
    assertWitness(sealed(name), digest);
  }

  /** Likewise, for the first partition of "grotto filecoin sample CIRCUIT REQUEST". */
  @Tag("large")
  @ParameterizedTest
  @CsvSource({
    "porep-32g, df9fa96ec5f842f092597c2aec9088acfc1b89d2a0926b538f0160e629beccb2",
    "snap-32g, ff5dbd4add1f03d89a492380762a5328f240ee277f5b21f26634fe72bc15690b"
  })
  void everyWireOfAFullSizeSampleEqualsUpstreams(String name, String digest) {
    assertWitness(
        FilecoinStatement.of(Samples.request(FilecoinFamily.parseCircuitId(name), 1)), digest);
  }

  private static void assertWitness(FilecoinStatement statement, String digest) {
    Witness witness = FilecoinFamily.compile(statement.circuitId()).witness(statement.partition(0));

    byte[] zero = Hashes.FIELD.zero().toBytes();
    byte[] one = Hashes.FIELD.one().toBytes();
    Hasher hasher = Hashing.sha256().newHasher();
    for (long wire = 0; wire < witness.size(); wire++) {
      byte[] bit = witness.booleanValues().get(wire) ? one : zero;
      hasher.putBytes(witness.fieldWireMask().get(wire) ? witness.get(wire).toBytes() : bit);
    }
    assertThat(hasher.hash()).hasToString(digest);
  }

  /** Upstream's witness-only system adds stray inputs to a PoSt, so its digest is of no use. */
  @ParameterizedTest
  @ValueSource(strings = {"wpost-2k", "winning-2k"})
  void postSatisfiesItsCircuit(String name) throws IOException {
    FilecoinStatement statement = sealed(name);
    assertThat(FilecoinFamily.compile(statement.circuitId()).check(statement.partition(0)))
        .isEmpty();
  }

  private static FilecoinStatement sealed(String name) throws IOException {
    return FilecoinStatement.of(ProofRequest.read(FilecoinPeer.SEALED.resolve(name + ".json")));
  }
}
