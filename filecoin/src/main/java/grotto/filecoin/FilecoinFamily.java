package grotto.filecoin;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.family.CircuitFamily;
import grotto.api.r1cs.Shape;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.internal.circuit.BlankCircuits;
import grotto.synthesis.CompiledCircuit;
import java.util.List;

/** Filecoin's twenty circuits, and the parser of their requests. */
public final class FilecoinFamily implements CircuitFamily {
  /** Creates the family, which is stateless. */
  public FilecoinFamily() {}

  /**
   * Returns the circuit with a name such as {@code porep-32g}.
   *
   * @throws BadInputException if there is none
   */
  public static CircuitId parseCircuitId(String name) {
    return CircuitId.parse(name)
        .orElseThrow(
            () ->
                new BadInputException(
                    "a circuit's name is porep, snap, wpost or winning, a dash, and 2k, 8m, 512m,"
                        + " 32g or 64g"));
  }

  /** Records a circuit's shape. */
  public static CompiledCircuit compile(CircuitId circuit) {
    return CompiledCircuit.compile(Curve.BLS12_381, BlankCircuits.of(circuit));
  }

  @Override
  public String name() {
    return "filecoin";
  }

  @Override
  public List<String> listCircuits() {
    return CircuitId.all().stream().map(CircuitId::toString).toList();
  }

  @Override
  public Shape compileShape(String circuit) {
    return compile(parseCircuitId(circuit)).shape();
  }

  @Override
  public String keyName(String circuit) {
    return ParameterFiles.name(parseCircuitId(circuit)) + ".params";
  }

  @Override
  public FilecoinStatement read(byte[] request) {
    return FilecoinStatement.of(ProofRequest.read(request));
  }
}
