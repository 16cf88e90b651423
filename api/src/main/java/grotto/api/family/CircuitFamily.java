package grotto.api.family;

import grotto.api.r1cs.Shape;
import java.util.List;

/** A service that knows a set of named circuits and turns requests for them into statements. */
public interface CircuitFamily {
  /** Returns the family's name, such as {@code filecoin}. */
  String name();

  /** Returns the names of its circuits. */
  List<String> listCircuits();

  /** Records a circuit's shape, which can take seconds; the caller keeps it. */
  Shape compileShape(String circuit);

  /** Returns the name of the file that holds a circuit's proving key. */
  String keyName(String circuit);

  /**
   * Parses and checks a request as users save it.
   *
   * @throws grotto.api.BadInputException if it is malformed or inconsistent
   */
  Statement read(byte[] request);
}
