package grotto.server.keys;

import com.google.common.base.Suppliers;
import grotto.api.BadInputException;
import grotto.circom.witness.WitnessCalculator;
import grotto.prover.engine.KeySource;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.Verifier;
import grotto.prover.groth16.VerifyingKey;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.SafeText;
import grotto.server.errors.ServiceException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One version of a circom key's files. Each part is loaded at its first use. Thread-safe. */
public final class CircomKey {
  private static final Logger LOG = LoggerFactory.getLogger(CircomKey.class);

  private final String name;
  private final CircomFiles files;
  private final TestParameters policy;
  private final Supplier<Verifier> verifier;
  private final Supplier<WitnessCalculator> calculator;
  private final AtomicBoolean hasLoggedAdvice = new AtomicBoolean();

  CircomKey(String name, CircomFiles files, TestParameters policy, Duration witnessTimeout) {
    this.name = name;
    this.files = files;
    this.policy = policy;
    this.verifier = Suppliers.memoize(this::loadVerifier);
    this.calculator = Suppliers.memoize(() -> loadCalculator(witnessTimeout));
  }

  public String name() {
    return name;
  }

  CircomFiles files() {
    return files;
  }

  /** Returns whether the key has a witness generator. */
  public boolean acceptsInputs() {
    return files.wasmVersion() != null;
  }

  public KeySource source() {
    KeySource source = KeySource.zkey(files.zkey()).withName(name);
    return source.withOpener(() -> logAdviceOnce(source.opener().get()));
  }

  private ProvingKey logAdviceOnce(ProvingKey key) {
    if (!hasLoggedAdvice.getAndSet(true)) {
      if (key.verifyingKey().isForgeable()) {
        LOG.warn(
            "the key {} has had no phase-2 contribution, so anyone can forge its proofs",
            SafeText.quote(name));
      }
      if (!key.isPrepared()) {
        LOG.info(
            "the key {} is not prepared; 'grotto prepare' would save two of six transforms in each proof, and more for a circuit that is mostly bits",
            SafeText.quote(name));
      }
    }
    return key;
  }

  /**
   * Returns the verifier.
   *
   * @throws ServiceException if the key is corrupt, or forgeable and that is not allowed
   */
  public Verifier getVerifier() {
    return verifier.get();
  }

  /** Returns {@code verification_key.json}, or throws as {@link #getVerifier} does. */
  public String exportVerifyingKey() {
    return SnarkjsJson.toJson(getVerifier().key(), policy);
  }

  private Verifier loadVerifier() {
    VerifyingKey key = readFile(() -> Zkey.readVerifyingKey(files.zkey()));
    try {
      return new Verifier(key, policy);
    } catch (BadInputException forgeable) {
      throw new ServiceException(ErrorCode.UNSUPPORTED, String.valueOf(forgeable.getMessage()));
    }
  }

  /**
   * Returns the witness calculator, which logs nothing.
   *
   * @throws ServiceException if the key has no generator, or it is corrupt
   */
  public WitnessCalculator getCalculator() {
    if (!acceptsInputs()) {
      throw new ServiceException(
          ErrorCode.UNSUPPORTED,
          "the key %s has no witness generator (.wasm); send a .wtns file"
              .formatted(SafeText.quote(name)));
    }
    return calculator.get();
  }

  private WitnessCalculator loadCalculator(Duration timeout) {
    WitnessCalculator loaded =
        readFile(() -> WitnessCalculator.load(files.wasm()))
            .withTimeout(timeout)
            .withWarnings(_ -> {});
    return files.symbolVersion() == null ? loaded : loaded.withSymbols(files.symbols());
  }

  /** A file that cannot be parsed is the server's fault, not the client's. */
  private <T> T readFile(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (BadInputException e) {
      String message = String.valueOf(e.getMessage());
      LOG.error("{}", SafeText.toOneLine(message));
      throw new ServiceException(ErrorCode.INTERNAL, replacePaths(message));
    }
  }

  /** Replaces the paths of the key's files in {@code message} by the key's name. */
  public String replacePaths(String message) {
    String quotedName = SafeText.quote(name);
    return message
        .replace(files.wasm().toString(), "the generator of " + quotedName)
        .replace(files.zkey() + ".prepared", "the prepared key " + quotedName)
        .replace(files.zkey().toString(), "the key " + quotedName);
  }
}
