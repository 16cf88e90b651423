package grotto.tests.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import com.google.protobuf.ByteString;
import grotto.api.curve.Curve;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.sample.Samples;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.CompressedProofs;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.format.Wtns;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Verifier;
import grotto.prover.setup.TestSetup;
import grotto.server.grpc.Messages;
import grotto.server.proto.Circom.CircomProof;
import grotto.server.proto.Circom.WitnessHeader;
import grotto.server.proto.Cuzk.AwaitProofResponse;
import grotto.server.proto.Cuzk.ProveRequest;
import grotto.server.proto.Cuzk.SubmitProofRequest;
import grotto.tests.Launcher;
import grotto.tests.engine.ProductCircuitFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** The keys that the daemon's tests share: the smallest Filecoin circuit, and two for circom. */
final class TestKeys {
  static final CircuitId CIRCUIT = FilecoinFamily.parseCircuitId("wpost-2k");
  static final WitnessHeader SMALL = WitnessHeader.newBuilder().setKey("small").build();
  static final WitnessHeader WIDER = WitnessHeader.newBuilder().setKey("wider").build();
  private static final Supplier<TestKeys> SHARED = Suppliers.memoize(TestKeys::new);

  final Path directory = Launcher.ROOT.resolve("module-tests/target/daemon-keys");
  final ProductCircuitFixture small;
  final ProductCircuitFixture wider;
  private final Verifier verifier;

  private TestKeys() {
    try (OpenDevice host = Backends.builder().build().openHost()) {
      Path params = new ParameterFiles(Files.createDirectories(directory)).params(CIRCUIT);
      verifier =
          new Verifier(
              TestSetup.write(
                  FilecoinFamily.compile(CIRCUIT).shape(),
                  KeyFormat.PARAMS,
                  params,
                  host.device()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    small = ProductCircuitFixture.zkey(directory.resolve("small.zkey"));
    wider = ProductCircuitFixture.zkey(directory.resolve("wider.zkey"), 100);
  }

  static TestKeys shared() {
    return SHARED.get();
  }

  String toToml() {
    return "srs.param_cache = '%s'\ncircom.keys = ['small=%s', 'wider=%s']\n"
        .formatted(directory, small.file, wider.file);
  }

  /** Returns a WindowPoSt request; each seed is another statement. */
  static SubmitProofRequest newPost(String id, long seed) {
    return Messages.toMessage(Samples.request(CIRCUIT, seed)).setRequestId(id).build();
  }

  static ProveRequest toProveRequest(SubmitProofRequest request) {
    return ProveRequest.newBuilder().setSubmit(request).build();
  }

  void assertProves(AwaitProofResponse reply, long seed) {
    assertThat(reply.getStatus())
        .as(reply.getErrorMessage())
        .isEqualTo(AwaitProofResponse.Status.COMPLETED);
    assertProves(reply.getProof().toByteArray(), seed);
  }

  void assertProves(byte[] proof, long seed) {
    var inputs = FilecoinStatement.decode(Samples.request(CIRCUIT, seed)).publicInputs(0);
    assertThat(CompressedProofs.decode(proof))
        .singleElement()
        .matches(p -> verifier.verify(p, inputs));
  }

  /** Returns the .wtns file of the claim that c = 3·b, which suits both circom keys. */
  ByteString encodeWitness(long b, long c) throws IOException {
    Path file = Files.createTempFile(directory, "witness", ".wtns");
    try {
      Wtns.write(file, small.witness(b, c));
      return ByteString.copyFrom(Files.readAllBytes(file));
    } finally {
      Files.delete(file);
    }
  }

  void assertProves(ProductCircuitFixture key, CircomProof reply, long b) throws IOException {
    Path proof =
        Files.writeString(Files.createTempFile(directory, "proof", ""), reply.getProofJson());
    Path inputs =
        Files.writeString(Files.createTempFile(directory, "public", ""), reply.getPublicJson());
    assertProves(key, proof, inputs, b);
    Files.delete(proof);
    Files.delete(inputs);
  }

  static void assertProves(ProductCircuitFixture key, Path proof, Path inputs, long b) {
    key.assertProves(
        new ProvedStatement(
            SnarkjsJson.readProof(proof), SnarkjsJson.readPublicInputs(inputs, Curve.BN254)),
        b);
  }
}
