package grotto.server.jobs;

import static java.util.concurrent.TimeUnit.SECONDS;

import grotto.api.internal.Parallel;
import grotto.circom.witness.CircuitInputs;
import grotto.circom.witness.WitnessCalculator;
import grotto.prover.engine.WitnessSource;
import grotto.prover.format.InputSource;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.format.Wtns;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Verifier;
import grotto.prover.groth16.VerifyingKey;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import grotto.server.keys.CircomKey;
import grotto.server.keys.CircomKeys;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The circom operations of the job service. Inputs and witnesses stay in memory. The first use of a
 * key's generator or verifier blocks while it loads. Thread-safe.
 */
public final class CircomService implements AutoCloseable {
  /** The longest witness or input, which must fit in one array. */
  public static final int MAX_REQUEST_BYTES = Integer.MAX_VALUE - 8;

  /** With the next constant, bounds the JSON of a statement, whose parsed form is far larger. */
  private static final long MAX_PROOF_JSON_BYTES = 64 << 10;

  private static final long MAX_JSON_BYTES_PER_PUBLIC_INPUT = 256;
  private static final int SWEEP_PERIOD_SECONDS = 2;

  private final JobService jobs;
  private final CircomKeys keys;
  private final ForkJoinPool verifierPool =
      new ForkJoinPool(
          Parallel.threadCount(), ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);
  private final BatchVerifier batchVerifier = new BatchVerifier(verifierPool);
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<String, KeyMetrics> metricsByKey = new ConcurrentSkipListMap<>();

  public CircomService(JobService jobs, CircomKeys keys) {
    this.jobs = jobs;
    this.keys = keys;
    var _ =
        verifierPool.scheduleWithFixedDelay(
            this::releaseRemovedKeys, SWEEP_PERIOD_SECONDS, SWEEP_PERIOD_SECONDS, SECONDS);
  }

  /** Returns the current keys, sorted by name. */
  public List<CircomKey> listKeys() {
    return keys.listKeys();
  }

  /**
   * Returns the current version of a key.
   *
   * @throws ServiceException if there is no key with this name
   */
  public CircomKey getKey(String name) {
    return keys.find(name).orElseThrow(() -> ServiceException.notFound("key", name));
  }

  /** Starts a job for the content of a {@code .wtns} file, as {@link JobService#submit} does. */
  public JobHandle submitWitness(Submission submission, CircomKey key, Supplier<byte[]> wtns) {
    return submitJob(
        submission,
        key,
        _ -> {},
        (provingKey, memory) -> Wtns.read(toSource("the witness", wtns.get()), provingKey, memory));
  }

  /** Starts a job for the circuit's input JSON, as {@link JobService#submit} does. */
  public JobHandle submitInputs(Submission submission, CircomKey key, Supplier<byte[]> json) {
    WitnessCalculator calculator;
    try {
      calculator = key.getCalculator();
    } catch (ServiceException e) {
      getMetrics(key).recordFailure(e.code());
      throw e;
    }
    return submitJob(
        submission,
        key,
        provingKey -> provingKey.requireCompatible(calculator.curve(), calculator.wireCount()),
        (_, memory) -> calculator.calculate(CircuitInputs.parse("the input", json.get()), memory));
  }

  private JobHandle submitJob(
      Submission submission, CircomKey key, Consumer<ProvingKey> keyCheck, WitnessSource witness) {
    KeyMetrics metrics = getMetrics(key);
    try {
      return jobs.submit(submission, new CircomJobRequest(key, metrics, keyCheck, witness));
    } catch (ServiceException e) {
      metrics.recordFailure(e.code());
      throw e;
    }
  }

  /** Verifies {@code {"proof": ..., "publicSignals": [...]}}. */
  public CompletableFuture<Boolean> verifyStatement(CircomKey key, byte[] json) {
    return verify(
        key,
        json.length,
        verifyingKey -> SnarkjsJson.readStatement(toSource("the request", json), verifyingKey));
  }

  /** Verifies the contents of {@code proof.json} and {@code public.json}. */
  public CompletableFuture<Boolean> verifyStatement(
      CircomKey key, byte[] proofJson, byte[] publicJson) {
    return verify(
        key,
        proofJson.length + publicJson.length,
        verifyingKey ->
            new ProvedStatement(
                SnarkjsJson.readProof(toSource("the proof", proofJson), verifyingKey.curve()),
                SnarkjsJson.readPublicInputs(
                    toSource("the public inputs", publicJson), verifyingKey)));
  }

  private CompletableFuture<Boolean> verify(
      CircomKey key, long byteCount, Function<VerifyingKey, ProvedStatement> parser) {
    Verifier verifier = key.getVerifier();
    long maxBytes =
        MAX_PROOF_JSON_BYTES + MAX_JSON_BYTES_PER_PUBLIC_INPUT * verifier.key().publicInputs();
    if (byteCount > maxBytes) {
      throw new ServiceException(
          ErrorCode.TOO_LARGE,
          "the proof and its public inputs have %d bytes, more than this key's limit of %d"
              .formatted(byteCount, maxBytes));
    }
    return batchVerifier.verify(verifier, getMetrics(key), () -> parser.apply(verifier.key()));
  }

  private static InputSource toSource(String name, byte[] bytes) {
    return InputSource.ofBytes(bytes).named(name);
  }

  private KeyMetrics getMetrics(CircomKey key) {
    return metricsByKey.computeIfAbsent(key.name(), name -> new KeyMetrics(name, registry));
  }

  /** Returns the metrics of the keys that have had a request, sorted by name. */
  public List<KeyMetrics> listMetrics() {
    return List.copyOf(metricsByKey.values());
  }

  /** Returns those metrics in Prometheus's text format. */
  public String scrapeMetrics() {
    return registry.scrape();
  }

  /** Frees the memory and the metrics of keys whose files were removed and whose jobs are done. */
  private void releaseRemovedKeys() {
    for (String name : List.copyOf(metricsByKey.keySet())) {
      if (keys.find(name).isEmpty() && jobs.evictIfIdle(name)) {
        metricsByKey.remove(name);
        registry.getMeters().stream()
            .filter(meter -> name.equals(meter.getId().getTag("key")))
            .forEach(registry::remove);
      }
    }
  }

  @Override
  public void close() {
    verifierPool.close();
  }
}
