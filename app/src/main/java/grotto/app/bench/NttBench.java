package grotto.app.bench;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.prover.backends.OpenDevice;
import grotto.prover.groth16.KeyFormat;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@code grotto bench ntt}. The input is the powers of a random x, whose transforms are geometric
 * sums; some entries of each result are compared with those.
 */
@Command(
    name = "ntt",
    description = "Time number-theoretic transforms, in natural order and on the device.",
    footer = {"%nExample:", "  grotto bench ntt --sizes 2^20,2^24 --kinds forward,extend"})
final class NttBench extends Benchmark {
  private static final int SAMPLES = 4;

  enum Kind {
    FORWARD,
    INVERSE,
    EXTEND
  }

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "N",
      converter = Sizes.class,
      description = "Powers of two (default: 2^16,2^20).")
  private List<Long> sizes = List.of(1L << 16, 1L << 20);

  @Option(
      names = "--kinds",
      split = ",",
      paramLabel = "KIND",
      description = "forward (the default), inverse, or extend: inverse, then forward on a coset.")
  private List<Kind> kinds = List.of(Kind.FORWARD);

  private final SplittableRandom random = new SplittableRandom();

  @Override
  void run(OpenDevice open) {
    for (Curve curve : curves) {
      for (long size : sizes) {
        if (size != KeyFormat.domainSize(curve, size)) {
          throw new BadInputException("a transform's size must be a power of two, not " + size);
        }
        try (Vector vector = open.device().allocate(curve, size)) {
          kinds.forEach(kind -> timeTransform(open, vector, kind));
        }
      }
    }
  }

  private void timeTransform(OpenDevice open, Vector vector, Kind kind) {
    Device device = open.device();
    Element one = vector.curve().fr().one();
    Element root = KeyFormat.ZKEY.root(vector.curve(), vector.size());
    Element x = vector.curve().fr().random(random);
    Element shift = vector.curve().fr().random(random);
    String work = "ntt " + vector.curve() + " " + kind.name().toLowerCase(Locale.ROOT);
    Runnable reset =
        () -> {
          device.vectors().powers(vector, one, x);
          if (kind == Kind.EXTEND) {
            device.ntt().evaluate(vector, root, one);
          }
        };
    long n = vector.size();
    UnaryOperator<Element> series = y -> y.pow(n).subtract(one).multiply(y.subtract(one).inverse());
    Element sizeInverse = vector.curve().fr().of(n).inverse();
    UnaryOperator<Element> expectedEntry =
        switch (kind) {
          case FORWARD -> power -> series.apply(x.multiply(power));
          case INVERSE -> power -> series.apply(x.multiply(power.inverse())).multiply(sizeInverse);
          case EXTEND -> power -> series.apply(x.multiply(power).multiply(shift));
        };
    reset.run();
    Session.Runs<Vector> runs =
        session.time(
            () -> {
              switch (kind) {
                case FORWARD -> device.ntt().evaluate(vector, root, one);
                case INVERSE -> device.ntt().interpolate(vector, root, one);
                case EXTEND -> device.ntt().extend(vector, root, shift);
              }
              return vector;
            },
            result -> {
              if (!matchesExpected(result, root, expectedEntry)) {
                throw new BackendException(
                    open.backend() + " gave a wrong result for " + work + " of size " + n);
              }
              reset.run();
            });
    session.report(runs.toRow(work, n, open.backend(), Map.of()));
  }

  private boolean matchesExpected(
      Vector vector, Element root, UnaryOperator<Element> expectedEntry) {
    PrimeField fr = vector.curve().fr();
    try (Arena arena = Arena.ofShared()) {
      MemorySegment bytes = arena.allocate(SCALAR_BYTES, Long.BYTES);
      return random
          .longs(SAMPLES, 0, vector.size())
          .allMatch(
              index -> {
                vector.read(index, bytes);
                return fr.read(bytes, 0)
                    .filter(expectedEntry.apply(root.pow(index))::equals)
                    .isPresent();
              });
    }
  }
}
