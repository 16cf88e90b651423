package grotto.app.ceremony;

import picocli.CommandLine.Option;

/** The name of a contribution, as a picocli mixin. snarkjs accepts either form after one dash. */
final class NameOption {
  @Option(
      names = {"-n", "-name", "--name"},
      paramLabel = "NAME",
      description = "A public label for the contribution, of up to 64 characters.")
  String value = "";
}
