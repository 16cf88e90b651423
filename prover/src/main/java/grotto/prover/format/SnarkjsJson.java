package grotto.prover.format;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.prover.format.internal.SnarkjsReader;
import grotto.prover.format.internal.SnarkjsWriter;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.VerifyingKey;
import java.nio.file.Path;
import java.util.List;

/**
 * snarkjs's {@code proof.json}, {@code public.json} and {@code verification_key.json}. Writers
 * produce snarkjs's bytes. Readers never reduce a value, and throw a {@link BadInputException} that
 * names the input and the cause.
 */
public final class SnarkjsJson {
  private SnarkjsJson() {}

  /** Reads a verifying key. */
  public static VerifyingKey readVerifyingKey(Path file) {
    return readVerifyingKey(InputSource.ofFile(file));
  }

  /** Reads a verifying key from any source. */
  public static VerifyingKey readVerifyingKey(InputSource source) {
    return source.readJson(SnarkjsReader::readVerifyingKey);
  }

  /**
   * Reads a proof on {@code curve}: snarkjs's object, alone or under the key {@code proof}, or the
   * list of EVM words that Semaphore sends.
   */
  public static Proof readProof(Path file, Curve curve) {
    return readProof(InputSource.ofFile(file), curve);
  }

  /** Like {@link #readProof(Path, Curve)}, from any source. */
  public static Proof readProof(InputSource source, Curve curve) {
    return source.readJson(json -> SnarkjsReader.readProof(json, curve));
  }

  /** Reads a proof. If it does not name its curve, as rapidsnark's do not, that is BN254. */
  public static Proof readProof(Path file) {
    return readProof(InputSource.ofFile(file));
  }

  /** Like {@link #readProof(Path)}, from any source. */
  public static Proof readProof(InputSource source) {
    return source.readJson(SnarkjsReader::readProof);
  }

  /**
   * Reads public inputs: a list of decimal or hexadecimal integers, quoted or not, alone or under
   * the key {@code publicSignals} or {@code pub_signals}.
   */
  public static List<Element> readPublicInputs(Path file, Curve curve) {
    return readPublicInputs(InputSource.ofFile(file), curve);
  }

  /** Like {@link #readPublicInputs(Path, Curve)}, from any source. */
  public static List<Element> readPublicInputs(InputSource source, Curve curve) {
    return source.readJson(json -> SnarkjsReader.readPublicInputs(json, curve));
  }

  /** Reads public inputs, and checks their count against {@code key}. */
  public static List<Element> readPublicInputs(Path file, VerifyingKey key) {
    return readPublicInputs(InputSource.ofFile(file), key);
  }

  /** Like {@link #readPublicInputs(Path, VerifyingKey)}, from any source. */
  public static List<Element> readPublicInputs(InputSource source, VerifyingKey key) {
    return source.readJson(json -> SnarkjsReader.readPublicInputs(json, key));
  }

  /** Reads {@code {"proof": ..., "publicSignals": [...]}}, as snarkjs's fullProve returns it. */
  public static ProvedStatement readStatement(InputSource source, VerifyingKey key) {
    return source.readJson(json -> SnarkjsReader.readStatement(json, key));
  }

  /** Returns the text of {@code proof.json}. */
  public static String toJson(Proof proof) {
    return SnarkjsWriter.format(proof);
  }

  /** Returns the text of {@code public.json}. */
  public static String toJson(List<Element> publicInputs) {
    return SnarkjsWriter.format(publicInputs);
  }

  /**
   * Returns the text of {@code verification_key.json}.
   *
   * @throws BadInputException if the key {@linkplain VerifyingKey#isForgeable is forgeable}
   */
  public static String toJson(VerifyingKey key) {
    return toJson(key, TestParameters.REJECT);
  }

  /** Like {@link #toJson(VerifyingKey)}, with a policy for forgeable keys. */
  public static String toJson(VerifyingKey key, TestParameters policy) {
    policy.check(key);
    return SnarkjsWriter.format(key);
  }
}
