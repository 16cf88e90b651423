package grotto.app.circom;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.app.common.CommonOptions;
import grotto.app.common.Outputs;
import grotto.app.common.TestParametersOption;
import grotto.prover.format.Calldata;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.FileKind;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.groth16.Proof;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto export}. Its arguments, their defaults and its output are those of snarkjs. */
@Command(
    name = "export",
    description = "Export a verifying key, a Solidity verifier, calldata or a witness.",
    subcommands = {ExportSolidityCommand.class, ExportWitnessCommand.class},
    footer = {"%nExample:", "  grotto export vk circuit.zkey verification_key.json"})
public final class ExportCommand {
  @Command(
      name = "vk",
      description = "Save the verifying key of a proving key.",
      footer = {"%nExample:", "  grotto export vk circuit.zkey verification_key.json"})
  void exportVerifyingKey(
      @Parameters(
              index = "0",
              paramLabel = "KEY.zkey",
              defaultValue = "circuit_final.zkey",
              description = "The proving key (${DEFAULT-VALUE}).")
          Path keyFile,
      @Parameters(
              index = "1",
              paramLabel = "VK.json",
              defaultValue = "circuit_vk.json",
              description = "The output file (${DEFAULT-VALUE}).")
          Path output,
      @Mixin TestParametersOption testParameters,
      @Mixin CommonOptions options)
      throws IOException {
    options.configuration();
    Outputs.require(output, FileKind.JSON, keyFile);
    String json =
        InputFiles.read(
            keyFile,
            bytes -> {
              ZkeyFile key = new ZkeyFile(bytes);
              if (key.isTestKey()) {
                System.err.println("warning: this key is from test-setup; do not deploy it");
              }
              return SnarkjsJson.toJson(key.verifyingKey(), testParameters.policy());
            });
    AtomicFile.write(output, json.getBytes(UTF_8));
  }

  @Command(
      name = "calldata",
      description = "Print the arguments of a Solidity verifier's verifyProof.",
      footer = {"%nExample:", "  grotto export calldata public.json proof.json"})
  void exportCalldata(
      @Parameters(
              index = "0",
              paramLabel = "PUBLIC.json",
              defaultValue = "public.json",
              description = "The public inputs (${DEFAULT-VALUE}).")
          Path publicFile,
      @Parameters(
              index = "1",
              paramLabel = "PROOF.json",
              defaultValue = "proof.json",
              description = "The proof (${DEFAULT-VALUE}).")
          Path proofFile,
      @Mixin CommonOptions options) {
    options.configuration();
    Proof proof = SnarkjsJson.readProof(proofFile);
    System.out.println(Calldata.of(proof, SnarkjsJson.readPublicInputs(publicFile, proof.curve())));
  }
}
