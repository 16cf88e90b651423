package grotto.prover.engine;

import grotto.api.FalseStatementException;
import grotto.api.family.Statement;
import grotto.api.field.Element;
import grotto.api.r1cs.Witness;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What to prove.
 *
 * @param label names the job in logs, status and timelines; it need not be unique
 * @param partitions one witness for each proof
 * @param timeout how long after its submission the job is stopped, or null for never
 */
public record Request(
    String label,
    KeySource key,
    List<WitnessSource> partitions,
    Priority priority,
    @Nullable Duration timeout) {
  public Request {
    if (partitions.isEmpty()) {
      throw new IllegalArgumentException("partitions must not be empty: label=" + label);
    }
    partitions = List.copyOf(partitions);
  }

  /** Requests one proof, at normal priority. */
  public static Request of(KeySource key, WitnessSource witness) {
    return new Request(key.name(), key, List.of(witness), Priority.NORMAL, null);
  }

  /** Requests a proof of each partition of a statement, at normal priority. */
  public static Request of(KeySource key, Statement statement) {
    List<WitnessSource> partitions =
        IntStream.range(0, statement.partitions())
            .mapToObj(i -> createSource(statement, i))
            .toList();
    return new Request(key.name(), key, partitions, Priority.NORMAL, null);
  }

  /** Returns this request with another label. */
  public Request withLabel(String label) {
    return new Request(label, key, partitions, priority, timeout);
  }

  /** Returns this request with another priority. */
  public Request withPriority(Priority priority) {
    return new Request(label, key, partitions, priority, timeout);
  }

  /** Returns this request with a limit on its time in the engine. */
  public Request withTimeout(Duration timeout) {
    return new Request(label, key, partitions, priority, timeout);
  }

  /** A proof is verified against its witness's inputs, so they must be the verifier's too. */
  private static WitnessSource createSource(Statement statement, int partition) {
    return (key, memory) -> {
      Witness witness = statement.witness(partition, key.shape(), memory);
      List<Element> inputs =
          IntStream.range(1, key.shape().inputCount()).mapToObj(witness::get).toList();
      if (!inputs.equals(statement.publicInputs(partition))) {
        throw new FalseStatementException(
            "the witness of partition " + partition + " has other public inputs than the request");
      }
      return witness;
    };
  }
}
