package grotto.app.circom;

import grotto.app.common.CommonOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Reports;
import grotto.app.filecoin.KeyProperties;
import grotto.circom.witness.WitnessCalculator;
import grotto.prover.format.internal.FileInfo;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto info}. */
@Command(
    name = "info",
    description = "Describe a key, circuit, witness or proof.",
    footer = {"%nExample:", "  grotto info circuit.zkey"})
public final class InfoCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "Any file that Grotto reads, whatever its name.")
  Path file;

  @Option(names = "--json", description = "Print the properties as JSON.")
  boolean json;

  @Option(
      names = "--checksum",
      description = "Compare all of a Filecoin .params or .vk file with its published digest.")
  boolean checksum;

  @Mixin CommonOptions options;

  @Override
  public Integer call() throws IOException {
    options.configuration();
    Map<String, Object> properties = new LinkedHashMap<>(FileInfo.describe(file));
    if (FileKind.of(file) == FileKind.WASM) {
      WitnessCalculator calculator = WitnessCalculator.load(file);
      properties.put("curve", calculator.curve().toString());
      properties.put("wires", calculator.wireCount());
      properties.put("input values", calculator.inputCount());
    }
    if (checksum || FileKind.of(file) == FileKind.BELLPERSON_KEY) {
      KeyProperties.add(file, checksum, properties);
    }
    if (json) {
      Reports.printJson(properties);
    } else {
      System.out.println(Reports.formatTable(properties));
    }
    return ExitCodes.DONE;
  }
}
