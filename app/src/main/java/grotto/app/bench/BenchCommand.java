package grotto.app.bench;

import grotto.app.daemon.client.BenchDaemonCommand;
import picocli.CommandLine.Command;

/** {@code grotto bench}. */
@Command(
    name = "bench",
    description = "Time Grotto on generated inputs, checking every result.",
    synopsisSubcommandLabel = "BENCHMARK",
    subcommands = {
      BenchDaemonCommand.class,
      MsmBench.class,
      NttBench.class,
      PointVectorBench.class,
      ProofBench.class,
      CeremonyBench.class,
      AggregateBench.class,
      FilecoinBench.class,
      ApiBench.class,
      ReportCommand.class,
    },
    footer = {"%nExample:", "  grotto bench msm --sizes 2^16,2^20 --svg msm.svg"})
public final class BenchCommand {}
