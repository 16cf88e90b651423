package grotto.app.circom;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.app.common.CommonOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Progress;
import grotto.app.common.Reports;
import grotto.app.common.TestParametersOption;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto verify-batch}. */
@Command(
    name = "verify-batch",
    description = "Verify many proofs under one key, and name the invalid ones.",
    footer = {"%nExample:", "  grotto verify-batch verification_key.json proofs/"})
public final class VerifyBatchCommand implements Callable<Integer> {
  private static final String PROOF = "proof";
  private static final int CHUNK_SIZE = 1024;

  @Parameters(index = "0", paramLabel = "VK.json", description = "The verifying key.")
  Path keyFile;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "PROOF",
      description =
          "Proofs, or directories of them. Each has 'proof' in its name, and its public inputs have 'public' there instead.")
  List<Path> inputPaths;

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Mixin TestParametersOption testParameters;
  @Mixin CommonOptions options;

  private final Map<Path, String> rejected = new ConcurrentSkipListMap<>();

  @Override
  public Integer call() throws IOException {
    options.configuration();
    Verifier verifier =
        testParameters.createVerifier(SnarkjsJson.readVerifyingKey(keyFile), keyFile);
    List<Path> proofs = findProofs();
    try (Progress progress = new Progress("Verifying")) {
      for (int offset = 0; offset < proofs.size(); offset += CHUNK_SIZE) {
        progress.setFraction((double) offset / proofs.size());
        verify(verifier, proofs.subList(offset, Math.min(proofs.size(), offset + CHUNK_SIZE)));
      }
    }
    if (json) {
      Map<String, String> causes = new TreeMap<>();
      rejected.forEach((proof, cause) -> causes.put(proof.toString(), cause));
      Reports.printJson(
          ImmutableMap.of("valid", proofs.size() - rejected.size(), "rejected", causes));
    } else if (rejected.isEmpty()) {
      System.out.println("OK! " + proofs.size() + " valid proof(s)");
    } else {
      rejected.values().forEach(cause -> System.out.println(Reports.toSingleLine(cause)));
    }
    if (!rejected.isEmpty()) {
      throw new FalseStatementException(
          rejected.size() + " of " + proofs.size() + " proofs are not valid");
    }
    return ExitCodes.DONE;
  }

  /**
   * A file such as {@code proof1.public.json} matches the pattern, but belongs to another proof.
   */
  private List<Path> findProofs() throws IOException {
    List<Path> candidates = InputPaths.expand(inputPaths, "*" + PROOF + "*.json");
    Set<Path> publicInputs =
        candidates.stream().map(VerifyBatchCommand::resolvePublicInputs).collect(toSet());
    return candidates.stream().filter(file -> !publicInputs.contains(file)).toList();
  }

  private void verify(Verifier verifier, List<Path> proofs) {
    // Reading runs in parallel, because it checks that each point is in its subgroup.
    Map<Path, ProvedStatement> statements = new ConcurrentSkipListMap<>();
    proofs.parallelStream()
        .forEach(
            proof -> {
              try {
                statements.put(
                    proof,
                    new ProvedStatement(
                        SnarkjsJson.readProof(proof, verifier.key().curve()),
                        SnarkjsJson.readPublicInputs(resolvePublicInputs(proof), verifier.key())));
              } catch (BadInputException e) {
                rejected.put(proof, String.valueOf(e.getMessage()));
              }
            });
    List<Path> names = List.copyOf(statements.keySet());
    for (int invalid : verifier.findInvalid(List.copyOf(statements.values()))) {
      rejected.put(names.get(invalid), names.get(invalid) + ": invalid proof");
    }
  }

  private static Path resolvePublicInputs(Path proof) {
    String name = proof.getFileName().toString();
    int index = name.lastIndexOf(PROOF);
    if (index < 0) {
      throw new BadInputException(
          proof + ": the name lacks 'proof', so its public inputs cannot be found");
    }
    return proof.resolveSibling(
        name.substring(0, index) + "public" + name.substring(index + PROOF.length()));
  }
}
