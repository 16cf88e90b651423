package grotto.prover.groth16;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import com.google.common.base.Suppliers;
import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.prover.key.Domain;
import grotto.prover.key.InputRows;
import grotto.prover.key.KeySections;
import grotto.prover.key.PreparedSections;
import grotto.prover.key.ProofPlan;
import grotto.prover.key.QuotientStrategy;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A proving key in a mapped file, of which only the header has been read, and its prepared file if
 * it has one. {@link Prover#load} puts it on a device. Thread-safe; close it after every prover
 * that uses it.
 */
public final class ProvingKey implements AutoCloseable {
  private final String name;
  private final KeyFormat format;
  private final VerifyingKey verifyingKey;
  private final ProofPlan plainPlan;
  private final Supplier<Shape> shape;
  private final Supplier<Verifier> verifier;
  private final List<Arena> mappings = new ArrayList<>();
  private volatile ProofPlan plan;
  private String preparedFileName = "";

  /**
   * Internal: for readers of key files.
   *
   * @param shape the constraints with their {@link InputRows}; called once, at first use
   * @param memory holds the points, and is closed with the key
   */
  public ProvingKey(
      String name,
      KeyFormat format,
      VerifyingKey verifyingKey,
      KeySections sections,
      Supplier<Shape> shape,
      Arena memory) {
    this.name = name;
    this.format = format;
    this.verifyingKey = verifyingKey;
    this.shape = Suppliers.memoize(shape::get);
    this.verifier = Suppliers.memoize(() -> new Verifier(verifyingKey, TestParameters.ALLOW));
    plainPlan = new ProofPlan(format.quotientStrategy(), sections, this.shape);
    plan = plainPlan;
    mappings.add(memory);
  }

  /** Returns the file's name, as it was given. */
  public String name() {
    return name;
  }

  /** Returns the format of the file. */
  public KeyFormat format() {
    return format;
  }

  /** Returns the curve of the points. */
  public Curve curve() {
    return verifyingKey.curve();
  }

  /** Returns the number of wires, public and auxiliary. */
  public long wireCount() {
    return sections().l().indices().size();
  }

  /** Returns the size of the transforms, a power of two. */
  public long domainSize() {
    return sections().h().indices().size();
  }

  /** Internal: returns the roots of unity on which the rows lie. */
  public Domain domain() {
    return format.domain(curve(), domainSize());
  }

  /** Returns whether proofs use a prepared file. */
  public boolean isPrepared() {
    return plan.strategy() == QuotientStrategy.PREPARED;
  }

  /** Internal: uses a prepared file's points, and takes ownership of {@code memory}. */
  public synchronized void usePreparedSections(PreparedSections prepared, Arena memory) {
    mappings.add(memory);
    preparedFileName = prepared.fileName();
    plan = plainPlan.withPreparedSections(prepared);
  }

  /** Makes later proofs use the plain key, and logs that once. */
  synchronized void rejectPreparedFile() {
    if (isPrepared()) {
      plan = plainPlan;
      LoggerFactory.getLogger(ProvingKey.class)
          .warn(
              "{}: gives invalid proofs; proving with the plain key until it is prepared again",
              preparedFileName);
    }
  }

  /** Returns this key without its prepared file. The result must not be closed. */
  ProvingKey createPlainView() {
    return new ProvingKey(name, format, verifyingKey, plainPlan.sections(), shape, Arena.ofAuto());
  }

  /** Internal: returns what a proof reads. */
  public ProofPlan plan() {
    return plan;
  }

  /**
   * Returns the constraints followed by their {@link InputRows}. The first call reads a {@code
   * .zkey}'s, which have no C matrix.
   */
  public Shape shape() {
    return shape.get();
  }

  /** Returns the part that verifiers need. It outlives this key. */
  public VerifyingKey verifyingKey() {
    return verifyingKey;
  }

  /**
   * Returns a verifier of this key's proofs. It outlives this key.
   *
   * @throws BadInputException if the key {@linkplain VerifyingKey#isForgeable is forgeable}
   */
  public Verifier verifier() {
    TestParameters.REJECT.check(verifyingKey);
    return verifier.get();
  }

  /** Returns the verifier with which the prover checks its own proofs, under any key. */
  Verifier selfCheckVerifier() {
    return verifier.get();
  }

  /** Returns the size of the points that a proof reads: about what a device needs to hold them. */
  public long pointBytes() {
    return sections().toList().stream().mapToLong(s -> s.points().bytes().byteSize()).sum();
  }

  /** Returns the maximum size of one witness, on the host and again on a device. */
  public long estimateWitnessBytes() {
    long fieldWireCount =
        format == KeyFormat.ZKEY ? wireCount() : shape().fieldWireMask().cardinality();
    return fieldWireCount * SCALAR_BYTES + 2 * Math.ceilDiv(wireCount(), Byte.SIZE);
  }

  /**
   * Returns what {@link Prover#computeMsms} allocates on a device for a batch of witnesses, if a
   * scalar takes 32 bytes there. The device's own scratch space comes on top.
   */
  public long estimateWorkingSetBytes(int batchSize) {
    return 3 * domainSize() * SCALAR_BYTES + batchSize * estimateWitnessBytes();
  }

  /**
   * Returns the least device memory for a proof, with one vector and the witness evicted in turn.
   */
  public long estimateMinimumDeviceBytes() {
    long vectorBytes = domainSize() * SCALAR_BYTES;
    return vectorBytes + Math.max(vectorBytes, estimateWitnessBytes());
  }

  /**
   * Rejects a witness for another circuit.
   *
   * @throws BadInputException giving both fields or both wire counts
   */
  public void requireCompatible(Witness witness) {
    requireCompatible(witness.curve(), witness.size());
    if (!witness.get(0).equals(curve().fr().one())) {
      throw new BadInputException("wire 0 of the witness is not the constant 1");
    }
  }

  /** Like the other {@code requireCompatible}, before the values are read. */
  public void requireCompatible(Curve witnessCurve, long witnessWires) {
    if (witnessCurve != curve()) {
      throw new BadInputException(
          "the fields differ: the witness is for %s, but %s is for %s"
              .formatted(witnessCurve, name, curve()));
    }
    if (witnessWires != wireCount()) {
      throw new BadInputException(
          "the witness has " + witnessWires + " wires, but " + name + " has " + wireCount());
    }
  }

  /**
   * Checks that every point is in its subgroup. It takes far longer than a proof.
   *
   * @throws BadInputException naming the section and index of one that is not
   */
  public void checkPoints() {
    Stream.of(plainPlan.sections().toList(), List.of(sections().unusedB()), sections().toList())
        .flatMap(List::stream)
        .distinct()
        .forEach(section -> section.check(true));
  }

  /** Internal: returns the arrays of points, with H and L from the prepared file if one is used. */
  public KeySections sections() {
    return plan.sections();
  }

  /** Unmaps the files. A second call does nothing. */
  @Override
  public synchronized void close() {
    for (Arena mapping : mappings) {
      if (mapping.scope().isAlive()) {
        mapping.close();
      }
    }
  }
}
