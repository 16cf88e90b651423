package grotto.app;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print the tab-completion script for bash and zsh.",
    footer = {"%nExample:", "  source <(grotto completion)"})
final class CompletionCommand implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    System.out.print(AutoComplete.bash("grotto", spec.root().commandLine()));
  }
}
