package grotto.filecoin.circuit;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One of Filecoin's twenty circuits. Its name, such as {@code porep-32g}, is its string form. */
public record CircuitId(ProofKind kind, SectorSize size) {
  /** Returns all twenty, by kind and then by size. */
  public static List<CircuitId> all() {
    return Arrays.stream(ProofKind.values())
        .flatMap(kind -> Arrays.stream(SectorSize.values()).map(size -> new CircuitId(kind, size)))
        .toList();
  }

  /** Returns the circuit with this name, if there is one. */
  public static Optional<CircuitId> parse(String name) {
    return all().stream().filter(id -> id.toString().equals(name)).findFirst();
  }

  @Override
  public String toString() {
    return kind.label() + "-" + size.label();
  }
}
