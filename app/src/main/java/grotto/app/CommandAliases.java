package grotto.app;

import grotto.api.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Translates command aliases, mainly those of snarkjs, to Grotto's command names. */
final class CommandAliases {
  private static final int MAX_ALIAS_WORDS = 3;

  private static final Map<String, String> COMMANDS =
      Map.ofEntries(
          Map.entry("groth16 prove", "prove"),
          Map.entry("g16p", "prove"),
          Map.entry("groth16 verify", "verify"),
          Map.entry("g16v", "verify"),
          Map.entry("groth16 fullprove", "fullprove"),
          Map.entry("g16f", "fullprove"),
          Map.entry("wtns calculate", "witness"),
          Map.entry("wc", "witness"),
          Map.entry("wtns check", "check"),
          Map.entry("wchk", "check"),
          Map.entry("r1cs info", "info"),
          Map.entry("ri", "info"),
          Map.entry("powersoftau prepare phase2", "ceremony prepare-ptau"),
          Map.entry("pt2", "ceremony prepare-ptau"),
          Map.entry("groth16 setup", "ceremony setup"),
          Map.entry("zkey new", "ceremony setup"),
          Map.entry("g16s", "ceremony setup"),
          Map.entry("zkn", "ceremony setup"),
          Map.entry("zkey contribute", "ceremony contribute"),
          Map.entry("zkc", "ceremony contribute"),
          Map.entry("zkey beacon", "ceremony beacon"),
          Map.entry("zkb", "ceremony beacon"),
          Map.entry("zkey verify", "ceremony verify"),
          Map.entry("zkey verify r1cs", "ceremony verify"),
          Map.entry("zkv", "ceremony verify"),
          Map.entry("zkvr", "ceremony verify"),
          Map.entry("zkey verify init", "ceremony verify-init"),
          Map.entry("zkvi", "ceremony verify-init"),
          Map.entry("zkey export verificationkey", "export vk"),
          Map.entry("zkev", "export vk"),
          Map.entry("zkey export soliditycalldata", "export calldata"),
          Map.entry("zkey export solidityverifier", "export solidity"),
          Map.entry("zkesv", "export solidity"),
          Map.entry("wtns export json", "export witness"),
          Map.entry("wej", "export witness"),
          Map.entry("zkesc", "export calldata"));

  private static final List<String> LEFT_TO_SNARKJS =
      splitWords("groth16 wtns r1cs zkey powersoftau plonk fflonk ptn ptc ptb ptv");

  private CommandAliases() {}

  static List<String> translate(List<String> args) {
    if (args.isEmpty() || args.getFirst().equals("help")) {
      List<String> topic = new ArrayList<>(args.isEmpty() ? args : args.subList(1, args.size()));
      topic.add("--help");
      return translate(topic);
    }
    // The longest alias wins: "zkey verify" is a prefix of "zkey verify init".
    for (int length = Math.min(MAX_ALIAS_WORDS, args.size()); length > 0; length--) {
      String command = COMMANDS.get(String.join(" ", args.subList(0, length)));
      if (command != null) {
        List<String> translated = new ArrayList<>(splitWords(command));
        translated.addAll(args.subList(length, args.size()));
        return translated;
      }
    }
    if (LEFT_TO_SNARKJS.contains(args.getFirst())) {
      throw new BadInputException(
          "this command is left to snarkjs; 'grotto --help' lists Grotto's");
    }
    return args;
  }

  private static List<String> splitWords(String command) {
    return List.of(command.split(" "));
  }
}
