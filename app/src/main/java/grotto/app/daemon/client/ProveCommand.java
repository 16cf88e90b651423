package grotto.app.daemon.client;

import com.google.common.base.Stopwatch;
import com.google.common.io.Closer;
import grotto.api.BadInputException;
import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.app.common.Reports;
import grotto.app.daemon.client.JobOptions.JobSender;
import grotto.app.daemon.client.JobOptions.Reply;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.FileKind;
import grotto.server.client.GrpcClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prove",
    description = "Have the daemon prove a Filecoin request or circom inputs or a witness.",
    footer = {
      "%nExample:",
      "  grotto client prove c1.json proof.bin",
      "  grotto client prove --key multiplier witness.wtns proof.json public.json"
    })
final class ProveCommand implements Callable<Integer> {
  @Mixin private final ClientOptions client = new ClientOptions();
  @Mixin private final JobOptions job = new JobOptions();

  @Parameters(index = "0", paramLabel = "INPUT", description = "The request, inputs or witness.")
  private Path input = Path.of("");

  @Parameters(
      index = "1..2",
      arity = "1..2",
      paramLabel = "OUTPUT",
      description = "Where the proof goes, and for circom the public inputs.")
  private List<Path> outputs = new ArrayList<>();

  @Option(
      names = "--id",
      paramLabel = "ID",
      description = "The request id, by which the job can be joined or cancelled.")
  private String id = "";

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (GrpcClient daemon = client.connect()) {
      requireOutputs();
      JobSender sender = job.createSender(daemon, input);
      Stopwatch stopwatch = Stopwatch.createStarted();
      Reply reply = sender.sendJob(id);
      String time = Reports.formatDuration(stopwatch.elapsed());
      writeOutputs(reply.files());
      if (outputs.stream().noneMatch(Outputs::isStream)) {
        System.out.println(
            "Proved and verified in " + time + ": " + Reports.toSingleLine(reply.summary()));
      }
    }
    return ExitCodes.DONE;
  }

  private void requireOutputs() throws IOException {
    if (job.isCircom() != (outputs.size() == 2)) {
      throw new BadInputException("give REQUEST PROOF, or --key NAME WITNESS PROOF PUBLIC");
    }
    for (Path output : outputs) {
      Outputs.require(output, job.isCircom() ? FileKind.JSON : FileKind.COMPRESSED_PROOFS, input);
    }
    if (job.isCircom()) {
      Outputs.requireDistinct(outputs.getLast(), outputs.getFirst());
    }
  }

  /** Writes every file in full before any replaces what was there. */
  private void writeOutputs(List<byte[]> contents) throws IOException {
    try (Closer opened = Closer.create()) {
      List<AtomicFile> files = new ArrayList<>();
      for (int i = 0; i < outputs.size(); i++) {
        AtomicFile file = AtomicFile.create(outputs.get(i));
        opened.register(file::close);
        file.write(0, contents.get(i));
        files.add(file);
      }
      files.forEach(AtomicFile::commit);
    }
  }
}
