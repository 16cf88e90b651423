package example.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.backend.Reuse;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.CompiledCircuit;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.Sha256;
import java.nio.file.Path;
import java.security.MessageDigest;

/** Proves knowledge of a SHA-256 preimage, and verifies that against the JDK's digest. */
final class Preimage {
  void main() throws Exception {
    byte[] message = "abc".getBytes(UTF_8);
    Circuit preimage = cs -> Bits.publish(cs, Sha256.hash(cs, Bits.secretBytes(cs, message)));
    CompiledCircuit circuit = CompiledCircuit.compile(Curve.BN254, preimage);
    Path file = Path.of("target/preimage.zkey");
    try (OpenDevice opened = Backends.builder().build().open(circuit.shape().rows())) {
      TestSetup.write(circuit.shape(), KeyFormat.ZKEY, file, opened.device(), _ -> {});
      try (ProvingKey key = Zkey.open(file, circuit.shape());
          Prover prover = Prover.load(key, opened.device(), Reuse.ONCE, new Timings())) {
        Proof proof = prover.prove(circuit.witness(preimage), new Timings()).proof();
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(message);
        boolean valid = key.verifier().verify(proof, Bits.inputsOf(Curve.BN254.fr(), digest));
        String path = Prover.class.getModule().isNamed() ? "module path" : "class path";
        IO.println((valid ? "valid" : "invalid") + " on " + opened.backend() + ", " + path);
      }
    }
  }
}
