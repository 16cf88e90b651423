package grotto.app;

import static grotto.app.Run.MULTIPLIER;
import static grotto.app.Run.grotto;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UsageTest {
  @Test
  void everyCommandsHelpHasAnExample() {
    List<CommandLine> commands = withDescendants(Main.createCommandLine("--help")).toList();

    assertThat(commands).hasSizeGreaterThan(15);
    for (CommandLine command : commands) {
      String name = command.getCommandSpec().qualifiedName();
      Object[] words = Stream.of((name + " --help").split(" ")).skip(1).toArray();
      assertThat(grotto(words).succeeds()).as(name).contains("Usage: " + name, "Example");
    }
  }

  private static Stream<CommandLine> withDescendants(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(UsageTest::withDescendants));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          proove | did you mean prove
          prove --thread 2 | --threads
          prove a b c d e | grotto prove --help
          test-setup c.r1cs | KEY.zkey
          export | grotto export --help
          demo --backend cude | --backend: there is no backend 'cude'; choose auto, cpu
          demo --threads many | --threads: 'many'
          demo --threads 100000 | at most 4096
          powersoftau new bn128 8 | left to snarkjs
          demo --host-memory lots | --host-memory: 'lots'
          demo --backend cpu --devices 7 | no device 7
          demo --log-level loud | error, warn, info
          zkey contribute a.zkey | NEW.zkey
          """)
  void usageErrorIsOneLineWithARemedy(String arguments, String remedy) {
    assertThat(grotto((Object[]) arguments.split(" ")).failsWith(2)).contains(remedy);
  }

  @Test
  void snarkjsAliasesReachTheSameCommands() {
    Object publicInputs = MULTIPLIER.resolve("public.json");
    Object proof = MULTIPLIER.resolve("proof.json");

    grotto("g16v", MULTIPLIER.resolve("verification_key.json"), publicInputs, proof).succeeds();
    grotto("wtns", "check", MULTIPLIER.resolve("circuit.r1cs"), MULTIPLIER.resolve("witness.wtns"))
        .succeeds();
    assertThat(grotto("zkey", "export", "soliditycalldata", publicInputs, proof).succeeds())
        .isEqualTo(grotto("export", "calldata", publicInputs, proof).succeeds())
        .endsWith("21\"]\n");
  }
}
