package grotto.app;

import grotto.app.backends.BackendsCommand;
import grotto.app.bench.BenchCommand;
import grotto.app.ceremony.CeremonyCommand;
import grotto.app.circom.CheckCommand;
import grotto.app.circom.DemoCommand;
import grotto.app.circom.ExportCommand;
import grotto.app.circom.FullProveCommand;
import grotto.app.circom.InfoCommand;
import grotto.app.circom.PrepareCommand;
import grotto.app.circom.ProveBatchCommand;
import grotto.app.circom.ProveCommand;
import grotto.app.circom.TestSetupCommand;
import grotto.app.circom.VerifyBatchCommand;
import grotto.app.circom.VerifyCommand;
import grotto.app.circom.WitnessCommand;
import grotto.app.common.ExitCodes;
import grotto.app.common.Logging;
import grotto.app.daemon.DamoclesProcessorCommand;
import grotto.app.daemon.LotusWorkerCommand;
import grotto.app.daemon.ServeCommand;
import grotto.app.daemon.client.ClientCommand;
import grotto.app.filecoin.FilecoinCommand;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code grotto} command. */
@Command(
    name = "grotto",
    description = "Generates and verifies Groth16 proofs for circom circuits and Filecoin sectors.",
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done",
      "1:The statement is false: an invalid proof or an unsatisfied witness",
      "2:Bad usage or input",
      "3:The backend or the machine failed"
    },
    footer = {"%nExample:", "  grotto demo", "  grotto prove --help"})
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  /** Runs a command and exits with its code. */
  public static void main(String[] args) {
    LauncherProtocol.attach();
    LateModuleLoader.install();
    Logging.start();
    System.exit(LauncherProtocol.encodeExitCode(run(args)));
  }

  static int run(String... args) {
    try {
      List<String> words = CommandAliases.translate(List.of(args));
      int exitCode = createCommandLine(words.getFirst()).execute(words.toArray(String[]::new));
      return exitCode == ExitCodes.DONE && System.out.checkError()
          ? Failures.report(new IOException("standard output cannot be written"))
          : exitCode;
    } catch (RuntimeException | Error e) {
      return Failures.report(e);
    }
  }

  private static Map<String, Class<?>> listCommands() {
    Map<String, Class<?>> commands = new LinkedHashMap<>();
    commands.put("demo", DemoCommand.class);
    commands.put("prove", ProveCommand.class);
    commands.put("verify", VerifyCommand.class);
    commands.put("fullprove", FullProveCommand.class);
    commands.put("witness", WitnessCommand.class);
    commands.put("check", CheckCommand.class);
    commands.put("test-setup", TestSetupCommand.class);
    commands.put("ceremony", CeremonyCommand.class);
    commands.put("prepare", PrepareCommand.class);
    commands.put("export", ExportCommand.class);
    commands.put("info", InfoCommand.class);
    commands.put("prove-batch", ProveBatchCommand.class);
    commands.put("verify-batch", VerifyBatchCommand.class);
    commands.put("filecoin", FilecoinCommand.class);
    commands.put("backends", BackendsCommand.class);
    commands.put("serve", ServeCommand.class);
    commands.put("lotus-worker", LotusWorkerCommand.class);
    commands.put("damocles-processor", DamoclesProcessorCommand.class);
    commands.put("client", ClientCommand.class);
    commands.put("bench", BenchCommand.class);
    commands.put("completion", CompletionCommand.class);
    return commands;
  }

  static CommandLine createCommandLine(String name) {
    CommandLine main = new CommandLine(new Main());
    Map<String, Class<?>> commands = listCommands();
    // Reading a command's annotations is slow, so the others are read only to list them.
    Class<?> named = commands.get(name);
    if (named == null || named == CompletionCommand.class) {
      commands.forEach(main::addSubcommand);
    } else {
      main.addSubcommand(name, named);
    }
    return main.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, _) -> Failures.reportUsage(e))
        .setExecutionExceptionHandler((e, _, _) -> Failures.report(e));
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      ModuleDescriptor module = Main.class.getModule().getDescriptor();
      return new String[] {"grotto " + (module == null ? "" : module.rawVersion().orElse(""))};
    }
  }
}
