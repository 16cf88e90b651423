package grotto.circom.ceremony;

import static grotto.circom.ceremony.CeremonyFixture.BEACON;
import static grotto.circom.ceremony.CeremonyFixture.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.backend.Reuse;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Witness;
import grotto.circom.NodeTools;
import grotto.circom.solidity.Evm;
import grotto.circom.solidity.SolidityVerifier;
import grotto.circom.witness.CircuitInputs;
import grotto.circom.witness.WitnessCalculator;
import grotto.prover.format.Calldata;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.Timings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The path of docs/ceremonies.md, from a {@code .circom} file to a call on the EVM. */
@Tag("snarkjs")
class SourceToChainTest {
  private static final String CIRCUIT =
      """
      pragma circom 2.2.0;
      template Cubic() { signal input x; signal output y; signal square <== x * x;
        y <== square * x + x + 5; }
      component main = Cubic();
      """;

  @Test
  void aProofUnderAThreePartyKeyIsAcceptedOnTheEvm(@TempDir Path directory) throws IOException {
    Path wasm = NodeTools.compileCircuit(NodeTools.CURRENT_CIRCOM, directory, CIRCUIT, "--r1cs");
    Path r1cs = directory.resolve("circuit.r1cs");
    Path ptau = directory.resolve("final.ptau");
    Path finalKey = directory.resolve("final.zkey");
    NodeTools.run(directory, "snarkjs", "ptn", "bn128", 3, "0.ptau");
    NodeTools.run(directory, "snarkjs", "ptc", "0.ptau", "1.ptau", "-e=phase one");

    Ceremony ceremony = new Ceremony(DEVICE);
    ceremony.preparePtau(directory.resolve("1.ptau"), ptau);
    ceremony.setup(r1cs, ptau, directory.resolve("0.zkey"));
    ceremony.contribute(directory.resolve("0.zkey"), directory.resolve("1.zkey"), "first", "a");
    NodeTools.run(directory, "snarkjs", "zkc", "1.zkey", "2.zkey", "-n=second", "-e=b");
    ceremony.contribute(directory.resolve("2.zkey"), directory.resolve("3.zkey"), "third", "c");
    ceremony.applyBeacon(directory.resolve("3.zkey"), finalKey, "beacon", BEACON);
    assertThat(ceremony.verify(r1cs, ptau, finalKey).contributions())
        .extracting(Contribution::name)
        .containsExactly("first", "second", "third", "beacon");

    Witness witness = WitnessCalculator.load(wasm).calculate(CircuitInputs.of(Map.of("x", 3)));
    Proof proof;
    try (ProvingKey key = Zkey.open(finalKey);
        Prover prover = Prover.load(key, DEVICE, Reuse.ONCE, new Timings())) {
      proof = prover.prove(witness, new Timings()).proof();
    }
    String contract = SolidityVerifier.generate(finalKey, TestParameters.REJECT);
    List<String> calls =
        Stream.of(35, 36).map(y -> Calldata.of(proof, List.of(Curve.BN254.fr().of(y)))).toList();

    assertThat(Evm.callContracts(directory, new Evm.Job(contract, true, "prague", calls)))
        .extracting(Evm.CallResult::result)
        .containsExactly("true", "false");
  }
}
