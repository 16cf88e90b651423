package grotto.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.r1cs.Witness;
import grotto.prover.engine.Job;
import grotto.prover.engine.KeySource;
import grotto.prover.engine.Request;
import grotto.prover.format.Params;
import grotto.synthesis.CompiledCircuit;
import grotto.tests.engine.FaultyBackend.Call;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** No wrong proof comes out, and each failure is attributed to its cause. */
class WrongResultTest extends EngineFixture {
  private static Point addGenerator(Point sum) {
    return sum.add(sum.group().generator());
  }

  private void corruptHMsm(Predicate<Call> when, UnaryOperator<Point> corruption) {
    backend.inject(
        call ->
            call.isHMsm() && when.test(call)
                ? corruption.apply((Point) call.proceed())
                : call.proceed());
  }

  @Test
  void deviceThatIsAlwaysWrongGivesNoProofAndNoFalseStatement() {
    start(2);
    corruptHMsm(_ -> true, WrongResultTest::addGenerator);
    for (ProductCircuitFixture key : List.of(zkey, params)) {
      assertThatThrownBy(engine.submit(key.request(11))::await)
          .isInstanceOf(BackendException.class)
          .hasMessageContaining("GPU");
    }
  }

  @Test
  void loneDeviceThatIsWrongIsNotTakenForAFalseWitness() {
    start(1);

    corruptHMsm(_ -> true, WrongResultTest::addGenerator);
    assertThatThrownBy(engine.submit(zkey.request(11))::await)
        .isInstanceOf(BackendException.class)
        .hasMessageContaining("invalid proof");
    assertThat(getDevice(0).faults()).isEqualTo(3);
  }

  @Test
  void pointOffTheCurveNamesThePhaseAndTheDevice() {
    start(1);
    corruptHMsm(
        _ -> true, sum -> sum.group().affine(sum.x(), sum.y().add(sum.group().field().one())));
    assertThatThrownBy(engine.submit(zkey.request(11))::await)
        .isInstanceOf(BackendException.class)
        .hasMessageContainingAll("GPU 0", "H MSM", "off the curve");
  }

  @Test
  void onlyTheCorruptedPartitionIsRetried() {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.workersPerDevice(1));
    AtomicInteger msmCount = new AtomicInteger();
    corruptHMsm(_ -> msmCount.incrementAndGet() == 2, WrongResultTest::addGenerator);
    assertProves(engine.submit(params.request(5, 6, 7)), params, 5, 6, 7);
    assertThat(msmCount).hasValue(4);
    assertThat(getDevice(0).faults()).isEqualTo(1);
  }

  @Test
  void retryGoesToAnotherDevice() {
    start(2);
    corruptHMsm(call -> call.device == 0, WrongResultTest::addGenerator);
    Job job = engine.submit(params.request(11));
    assertProves(job, params, 11);
    assertThat(job.await().devices()).containsExactly("faulty (GPU 1)");
    assertThat(getDevice(0).faults()).isEqualTo(1);
    assertThat(getDevice(1).faults()).isZero();
  }

  @Test
  void falseWitnessIsNeitherRetriedNorAttributedToTheDevice() {
    start(1);
    AtomicInteger msmCount = new AtomicInteger();
    corruptHMsm(_ -> msmCount.incrementAndGet() > 0, sum -> sum);
    assertThatThrownBy(engine.submit(Request.of(zkey.key, (_, _) -> zkey.witness(11, 34)))::await)
        .isInstanceOf(FalseStatementException.class)
        .hasMessageContaining("grotto check");
    assertThatThrownBy(
            engine.submit(Request.of(params.key, (_, _) -> params.witness(11, 34)))::await)
        .isInstanceOf(FalseStatementException.class)
        .hasMessageContaining("constraint 0");
    // One attempt for each job, and the two MSMs of a known-answer test for the key without C.
    assertThat(msmCount).hasValue(4);
    assertThat(getDevice(0).faults()).isZero();
  }

  @Test
  void keyOfAnotherCircuitDisablesNoDevice() {
    start(1);
    CompiledCircuit doubled =
        CompiledCircuit.compile(
            Curve.BLS12_381,
            cs -> {
              Variable product = cs.input(0);
              Variable left = cs.secret(0);
              cs.enforce(lc -> lc.add(2, left), cs.secret(0), product);
            });
    KeySource wrong = new KeySource("wrong", () -> Params.open(params.file, doubled.shape()));
    Witness witness = params.witness(11, 66);
    for (int i = 0; i < 4; i++) {
      assertThatThrownBy(engine.submit(Request.of(wrong, (_, _) -> witness))::await)
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("another circuit");
    }
    assertThat(getDevice(0).faults()).isZero();
  }

  @Test
  void manyJobsFromManyThreadsOverTwoKeysEachGetTheirOwnProof() {
    start(2);
    int perThread = Integer.getInteger("grotto.soak", 100) / 8;
    List<CompletableFuture<Void>> clients =
        LongStream.range(0, 8)
            .mapToObj(
                client ->
                    CompletableFuture.runAsync(
                        () -> {
                          for (long b = client * perThread; b < (client + 1) * perThread; b++) {
                            ProductCircuitFixture key = b % 2 == 0 ? zkey : params;
                            assertProves(engine.submit(key.request(b)), key, b);
                          }
                        },
                        work -> new Thread(work).start()))
            .toList();
    clients.forEach(CompletableFuture::join);
    // A retry would hide a race, so there must have been none.
    assertThat(engine.getStatus().devices())
        .allMatch(d -> d.faults() == 0 && d.busy().isPositive());
  }

  @Test
  void oneWitnessTenTimesGivesTheSameMsmAndFreshProofs() {
    start(1);
    List<Point> msmCount = new CopyOnWriteArrayList<>();
    corruptHMsm(_ -> true, sum -> msmCount.add(sum) ? sum : null);
    long[] same = LongStream.generate(() -> 11).limit(10).toArray();
    Job job = engine.submit(zkey.request(same));
    assertProves(job, zkey, same);
    assertThat(msmCount).hasSize(10).containsOnly(msmCount.getFirst());
    assertThat(job.await().proofs()).doesNotHaveDuplicates();
  }
}
