package grotto.app.ceremony;

import picocli.CommandLine.Command;

/** {@code grotto ceremony}. */
@Command(
    name = "ceremony",
    description = "Make a deployable key from a .ptau, contribute to it and verify it.",
    synopsisSubcommandLabel = "STEP",
    subcommands = {
      PreparePtauCommand.class,
      SetupCommand.class,
      ContributeCommand.class,
      BeaconCommand.class,
      VerifyCommand.class,
      VerifyInitCommand.class,
    },
    footer = {
      "%nExample:",
      "  grotto ceremony setup c.r1cs final.ptau c_0000.zkey",
      "  grotto ceremony contribute c_0000.zkey c_0001.zkey --name=first",
      "  grotto ceremony verify c.r1cs final.ptau c_0001.zkey"
    })
public final class CeremonyCommand {}
