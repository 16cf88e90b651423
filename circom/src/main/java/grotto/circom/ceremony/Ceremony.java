package grotto.circom.ceremony;

import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.backend.Device;
import grotto.prover.format.R1cs;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.groth16.TestParameters;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;

/**
 * The steps of a phase-2 ceremony. Files are interchangeable with those of snarkjs, and identical
 * to them unless a step is random. Instances are immutable and thread-safe.
 *
 * <p>An output file appears complete or not at all. Every step throws {@link BadInputException} for
 * a file that is missing, corrupt or unsuitable, and {@link BackendException} if the device or the
 * disk fails.
 */
public final class Ceremony {
  private static final int MAX_NAME_LENGTH = 64;
  private static final int CHUNK_SIZE = 1 << 20;

  private final WorkContext context;
  private final TestParameters testParameters;

  Ceremony(WorkContext context, TestParameters testParameters) {
    this.context = context;
    this.testParameters = testParameters;
  }

  /** Computes on {@code device}, which the caller closes. */
  public Ceremony(Device device) {
    this(new WorkContext(device, _ -> {}, CHUNK_SIZE), TestParameters.REJECT);
  }

  /** Returns a copy that reports each step's completed fraction. */
  public Ceremony withProgress(DoubleConsumer progress) {
    return new Ceremony(
        new WorkContext(context.device(), progress, context.chunkSize()), testParameters);
  }

  /** Returns a copy with a policy for a {@code .ptau} that has had no contribution. */
  public Ceremony withTestParameters(TestParameters policy) {
    return new Ceremony(context, policy);
  }

  /** Writes a {@code .ptau} with the Lagrange bases that {@link #setup} needs. */
  public void preparePtau(Path ptau, Path output) {
    try (Arena arena = Arena.ofShared();
        AtomicFile out = AtomicFile.create(output)) {
      new PtauPreparation(context, PtauFile.open(ptau, arena)).write(out);
      out.commit();
    }
  }

  /** Writes a circuit's initial key, which is unsafe to deploy until it has a contribution. */
  public Transcript setup(Path r1cs, Path ptau, Path output) {
    try (AtomicFile out = AtomicFile.create(output)) {
      Transcript transcript;
      try (Arena arena = Arena.ofShared()) {
        PtauFile powers = openPtau(ptau, arena);
        var writer = new InitialKeyWriter(context, R1cs.read(r1cs, arena), powers);
        transcript = parseInitialKey(writer.write(out, arena), ptau).toTranscript();
      }
      out.commit();
      return transcript;
    }
  }

  /**
   * Writes {@code key} with one more contribution, without verifying the earlier ones. The secret
   * comes from {@link SecureRandom} and {@code entropy}, and is neither logged nor stored.
   *
   * @param name up to 64 characters, or empty
   * @param entropy any text, or empty
   */
  public Transcript contribute(Path key, Path output, String name, String entropy) {
    return addContribution(key, output, name, Optional.empty(), entropy);
  }

  /** Like {@link #contribute}, with a secret that anyone can derive from {@code beacon}. */
  public Transcript applyBeacon(Path key, Path output, String name, Beacon beacon) {
    return addContribution(key, output, name, Optional.of(beacon), "");
  }

  /**
   * Verifies that {@code key} is the initial key of a circuit and a {@code .ptau}, followed by the
   * contributions that it lists; there may be none. The initial key is recomputed in a temporary
   * file under {@code java.io.tmpdir}.
   *
   * @throws FalseStatementException naming the section or contribution that is wrong
   */
  public Transcript verify(Path r1cs, Path ptau, Path key) {
    Path temporaryFile = Path.of(System.getProperty("java.io.tmpdir"), UUID.randomUUID() + ".zkey");
    try (AtomicFile scratch = AtomicFile.createPrivate(temporaryFile);
        Arena arena = Arena.ofShared()) {
      CeremonyKey finalKey = CeremonyKey.open(key, arena);
      PtauFile powers = openPtau(ptau, arena);
      var writer =
          new InitialKeyWriter(context.withProgressRange(0, 0.8), R1cs.read(r1cs, arena), powers);
      return verifyKey(
          context.withProgressRange(0.8, 1),
          finalKey,
          powers,
          writer.getCounts(),
          () -> parseInitialKey(writer.write(scratch, arena), ptau));
    }
  }

  /** Like {@link #verify}, and faster, given an initial key that the caller trusts. */
  public Transcript verifyFromInitialKey(Path initialKey, Path ptau, Path key) {
    try (Arena arena = Arena.ofShared()) {
      CeremonyKey finalKey = CeremonyKey.open(key, arena);
      CeremonyKey initial = CeremonyKey.open(initialKey, arena);
      if (!initial.delta2.equals(initial.curve.g2().generator())) {
        throw new BadInputException(
            initialKey + ": has contributions, so it is not an initial key");
      }
      PtauFile powers = openPtau(ptau, arena);
      powers.requireCompatible(initial.curve, initial.h.size());
      return verifyKey(context, finalKey, powers, initial.file.header(), () -> initial);
    }
  }

  private Transcript addContribution(
      Path key, Path output, String name, Optional<Beacon> beacon, String entropy) {
    if (name.length() > MAX_NAME_LENGTH) {
      throw new BadInputException(
          "the name has %s characters; the limit is %s".formatted(name.length(), MAX_NAME_LENGTH));
    }
    try (Arena arena = Arena.ofShared();
        AtomicFile out = AtomicFile.create(output)) {
      var writer = new ContributionWriter(context, CeremonyKey.open(key, arena));
      Sampler sampler =
          beacon.isPresent()
              ? new Sampler(beacon.get().deriveSeed())
              : Sampler.createRandom(entropy);
      Transcript transcript = writer.write(out, sampler, name, beacon);
      out.commit();
      return transcript;
    }
  }

  /** Runs the checks in order of increasing cost. */
  private static Transcript verifyKey(
      WorkContext sectionContext,
      CeremonyKey key,
      PtauFile ptau,
      ZkeyFile.Header expectedCounts,
      Supplier<CeremonyKey> initialKey) {
    if (!key.file.header().equals(expectedCounts)) {
      throw new FalseStatementException(
          "%s: is for another circuit: it has %s, the circuit %s"
              .formatted(
                  key.path,
                  ZkeyFile.formatCounts(key.file.header()),
                  ZkeyFile.formatCounts(expectedCounts)));
    }
    ChainVerifier.verifyProofs(key);
    new SectionVerifier(sectionContext, key).verify(initialKey.get(), ptau);
    ChainVerifier.verifyBeacons(key);
    return key.toTranscript();
  }

  private PtauFile openPtau(Path ptau, Arena arena) {
    PtauFile file = PtauFile.open(ptau, arena);
    if (testParameters == TestParameters.REJECT) {
      file.requireContribution();
    }
    return file;
  }

  /** An invalid verifying key can only come from the {@code .ptau}, so errors name that file. */
  private static CeremonyKey parseInitialKey(MemorySegment bytes, Path ptau) {
    return InputFiles.withErrorContext(ptau, () -> CeremonyKey.parse(ptau, bytes));
  }
}
