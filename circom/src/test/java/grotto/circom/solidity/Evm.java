package grotto.circom.solidity;

import grotto.circom.NodeTools;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.io.JsonStringEncoder;

/** Compiles verifier contracts with solc and calls them on EthereumJS. */
public final class Evm {
  public record Job(String source, boolean optimize, String hardfork, List<String> calls) {}

  public record CallResult(String signature, String result, long gas) {}

  private Evm() {}

  /** Deploys each job's contract and returns the results of all calls, in order. */
  public static List<CallResult> callContracts(Path tempDirectory, Job... jobs) throws IOException {
    List<String> objects = new ArrayList<>();
    for (Job job : jobs) {
      objects.add(
          """
          {"source": %s, "optimize": %s, "hardfork": "%s", "calls": %s}"""
              .formatted(
                  quoteJson(job.source),
                  job.optimize,
                  job.hardfork,
                  job.calls.stream().map(Evm::quoteJson).toList()));
    }
    Files.writeString(tempDirectory.resolve("jobs.json"), objects.toString());
    try (InputStream script = Evm.class.getResourceAsStream("call-verifier.js")) {
      Files.copy(script, tempDirectory.resolve("call-verifier.js"));
    }
    return NodeTools.run(tempDirectory, "node", "call-verifier.js", "jobs.json")
        .lines()
        .map(line -> line.split(" ", -1))
        .map(fields -> new CallResult(fields[0], fields[1], Long.parseLong(fields[2])))
        .toList();
  }

  private static String quoteJson(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return quoted.append('"').toString();
  }
}
