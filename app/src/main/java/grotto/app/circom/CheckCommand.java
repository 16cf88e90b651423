package grotto.app.circom;

import com.google.common.collect.ImmutableMap;
import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.field.Element;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.app.common.CommonOptions;
import grotto.app.common.Progress;
import grotto.app.common.Reports;
import grotto.prover.format.R1cs;
import grotto.prover.format.Wtns;
import grotto.prover.format.internal.Sym;
import grotto.synthesis.Checker;
import grotto.synthesis.Checker.Violation;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto check}. Its arguments, and their defaults, are those of snarkjs. */
@Command(
    name = "check",
    description = "Name the constraints that a witness violates, with their signals' values.",
    footer = {"%nExample:", "  grotto check c.r1cs witness.wtns --sym c.sym"})
public final class CheckCommand implements Runnable {
  private static final int MAX_PRINTED_SIGNALS = 20;

  @Parameters(
      index = "0",
      paramLabel = "CIRCUIT.r1cs",
      defaultValue = "circuit.r1cs",
      description = "The constraints (${DEFAULT-VALUE}).")
  Path circuit;

  @Parameters(
      index = "1",
      paramLabel = "WITNESS.wtns",
      defaultValue = "witness.wtns",
      description = "The witness (${DEFAULT-VALUE}).")
  Path witnessFile;

  @Option(
      names = "--limit",
      paramLabel = "N",
      defaultValue = "5",
      description = "Maximum number of constraints to show (${DEFAULT-VALUE}).")
  int limit;

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Mixin SymbolsOption symbols;
  @Mixin CommonOptions options;

  @Override
  public void run() {
    options.configuration();
    if (limit < 1) {
      throw new BadInputException("--limit must be at least 1, but is " + limit);
    }
    try (Arena arena = Arena.ofShared();
        Progress progress = new Progress("Checking")) {
      Shape shape = R1cs.read(circuit, arena);
      Witness witness = Wtns.read(witnessFile, arena);
      requireCompatible(shape, witness);
      progress.setFraction(0.5);
      List<Violation> violations = Checker.violations(shape, witness, limit);
      progress.close();
      reportViolations(violations, witness, shape.rows());
    }
  }

  private void requireCompatible(Shape shape, Witness witness) {
    if (witness.curve() != shape.curve()) {
      throw new BadInputException(
          "the fields differ: %s is for %s, but %s is for %s"
              .formatted(witnessFile, witness.curve(), circuit, shape.curve()));
    }
    if (witness.size() != shape.wireCount()) {
      throw new BadInputException(
          "%s has %s wires, but %s has %s"
              .formatted(witnessFile, witness.size(), circuit, shape.wireCount()));
    }
  }

  private void reportViolations(List<Violation> violations, Witness witness, long rowCount) {
    Set<Long> wires =
        violations.stream()
            .flatMap(violation -> violation.wires().stream())
            .collect(Collectors.toSet());
    Map<Long, String> names =
        wires.isEmpty()
            ? Map.of()
            : symbols.findFile(circuit).map(file -> Sym.findNames(file, wires)).orElse(Map.of());
    if (json) {
      List<?> described =
          violations.stream()
              .map(violation -> toJson(violation, collectSignals(violation, witness, names)))
              .toList();
      Reports.printJson(ImmutableMap.of("constraints", rowCount, "violations", described));
    } else if (violations.isEmpty()) {
      System.out.println("The witness satisfies all " + rowCount + " constraint(s).");
    } else {
      violations.forEach(
          violation -> printViolation(violation, collectSignals(violation, witness, names)));
    }
    if (!violations.isEmpty()) {
      throw new FalseStatementException(
          witnessFile
              + " does not satisfy "
              + circuit
              + ", first at constraint "
              + violations.getFirst().row()
              + (names.isEmpty() ? "; --sym names the signals" : ""));
    }
  }

  private static Map<String, String> collectSignals(
      Violation violation, Witness witness, Map<Long, String> names) {
    Map<String, String> values = new LinkedHashMap<>();
    for (long wire : violation.wires()) {
      if (wire != 0) {
        values.put(names.getOrDefault(wire, "wire " + wire), formatSigned(witness.get(wire)));
      }
    }
    return values;
  }

  private static void printViolation(Violation violation, Map<String, String> signals) {
    System.out.println(
        "Constraint %s fails: A * B = C, but A = %s, B = %s and C = %s"
            .formatted(
                violation.row(),
                formatSigned(violation.a()),
                formatSigned(violation.b()),
                formatSigned(violation.c())));
    signals.entrySet().stream()
        .limit(MAX_PRINTED_SIGNALS)
        .forEach(
            signal ->
                System.out.println(
                    "  " + Reports.toSingleLine(signal.getKey()) + " = " + signal.getValue()));
    if (signals.size() > MAX_PRINTED_SIGNALS) {
      System.out.println(
          "  and " + (signals.size() - MAX_PRINTED_SIGNALS) + " more, which --json lists");
    }
  }

  private static Map<String, ?> toJson(Violation violation, Map<String, String> signals) {
    return ImmutableMap.of(
        "constraint", violation.row(),
        "a", formatSigned(violation.a()),
        "b", formatSigned(violation.b()),
        "c", formatSigned(violation.c()),
        "signals", signals);
  }

  /** Formats a value just below the modulus as the equivalent small negative number. */
  private static String formatSigned(Element value) {
    BigInteger negated = value.negate().toBigInteger();
    return (negated.bitLength() <= Long.SIZE ? negated.negate() : value.toBigInteger()).toString();
  }
}
