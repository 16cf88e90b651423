package grotto.app.filecoin;

import picocli.CommandLine.Command;

/** The {@code grotto filecoin} group of commands. */
@Command(
    name = "filecoin",
    description = "Prove and verify PoRep, SnapDeals, WindowPoSt and WinningPoSt.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      ProveCommand.class,
      VerifyCommand.class,
      AggregateCommand.class,
      VerifyAggregateCommand.class,
      FetchParamsCommand.class,
      CheckParamsCommand.class,
      PrepareCommand.class,
      SampleCommand.class,
      TestSetupCommand.class,
      ShapeCommand.class
    },
    footer = {"%nExample:", "  grotto filecoin prove c1.json proof.bin"})
public final class FilecoinCommand {
  private FilecoinCommand() {}
}
