package grotto.app.filecoin;

import grotto.api.r1cs.Shape;
import grotto.app.common.CommonOptions;
import grotto.app.common.Progress;
import grotto.app.common.Reports;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.internal.circuit.ShapeDigest;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "shape",
    description = "Show a circuit's counts, and a digest of all its constraints.",
    footer = {"%nExample:", "  grotto filecoin shape porep-2k"})
final class ShapeCommand implements Runnable {
  @Mixin private final CircuitArgument circuit = new CircuitArgument();
  @Mixin private final CommonOptions options = new CommonOptions();

  @Option(names = "--no-digest", description = "Omit the digest, which is slow at 32 GiB.")
  private boolean noDigest;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public void run() {
    options.configuration();
    CircuitId id = circuit.id();
    Map<String, Object> properties = new LinkedHashMap<>();
    try (Progress progress = new Progress("Recording " + id)) {
      Shape shape = FilecoinFamily.compile(id).shape();
      properties.put("circuit", id.toString());
      properties.put("constraints", shape.rows());
      properties.put("inputs", shape.inputCount());
      properties.put("auxiliary", shape.wireCount() - shape.inputCount());
      properties.put("parameters", ParameterFiles.name(id) + ".params");
      if (!noDigest) {
        progress.setStep("digest");
        properties.put("digest", ShapeDigest.of(shape));
      }
    }
    if (json) {
      Reports.printJson(properties);
    } else {
      System.out.println(Reports.formatTable(properties));
    }
  }
}
