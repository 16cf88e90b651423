package grotto.prover.format.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Bytes;
import grotto.api.BadInputException;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.prover.aggregation.AggregateProof;
import grotto.prover.aggregation.Aggregator;
import grotto.prover.aggregation.ProverSrs;
import grotto.prover.aggregation.TestSrs;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.CompressedProofs;
import grotto.prover.format.InputSource;
import grotto.prover.format.Params;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.Checker;
import grotto.synthesis.CompiledCircuit;
import grotto.synthesis.gadget.Numbers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each binary parser, with valid inputs to start from. It also uses what it has read. */
public enum Parser {
  ZKEY {
    @Override
    List<byte[]> createSeeds(Path directory) {
      return circom("circuit.zkey");
    }

    @Override
    void parse(MemorySegment bytes, Arena arena) {
      ZkeyFile zkey = new ZkeyFile(bytes);
      zkey.describe(new HashMap<>());
      Shape shape = zkey.toKey("key", null, arena).shape();
      List.of(MatrixId.A, MatrixId.B).forEach(shape::computeDensity);
      IntStream.range(0, shape.coefficientCount()).forEach(shape::coefficient);
    }
  },
  WTNS {
    @Override
    List<byte[]> createSeeds(Path directory) {
      return circom("witness.wtns");
    }

    @Override
    void parse(MemorySegment bytes, Arena arena) {
      Witness witness = new WtnsFile(bytes).toWitness(arena);
      IntStream.range(0, (int) witness.size()).forEach(witness::get);
    }
  },
  R1CS {
    @Override
    List<byte[]> createSeeds(Path directory) {
      return circom("circuit.r1cs");
    }

    @Override
    void parse(MemorySegment bytes, Arena arena) {
      Shape shape = new R1csFile(bytes).toShape(arena);
      var ones = Collections.nCopies((int) shape.wireCount(), shape.curve().fr().one());
      Checker.violations(shape, Witness.of(shape.curve(), ones), Integer.MAX_VALUE);
    }
  },
  PARAMS {
    @Override
    List<byte[]> createSeeds(Path directory) {
      return List.of(read(setUp(directory)));
    }

    @Override
    void parse(MemorySegment bytes, Arena arena) {
      ProvingKey key = new ParamsFile(bytes).toKey("key", SQUARE_SHAPE.get(), arena);
      key.checkPoints();
    }
  },
  VK {
    @Override
    List<byte[]> createSeeds(Path directory) {
      Path vk = directory.resolve("square.vk");
      Params.exportVerifyingKey(setUp(directory), vk);
      return List.of(read(vk));
    }

    @Override
    void parse(MemorySegment bytes, Arena arena) {
      new ParamsFile(bytes).describe(new HashMap<>());
    }
  },
  PROOFS {
    @Override
    List<byte[]> createSeeds(Path directory) {
      Path json = fixture("circom/multiplier-bls12-381/proof.json");
      return List.of(CompressedProofs.encode(List.of(SnarkjsJson.readProof(json))));
    }

    @Override
    void parse(MemorySegment bytes, Arena arena) {
      if (!Arrays.equals(
          CompressedProofs.encode(CompressedProofsFile.decode(bytes)), bytes.toArray(JAVA_BYTE))) {
        throw new AssertionError("a second encoding of a proof was accepted");
      }
    }
  },
  SRS {
    @Override
    List<byte[]> createSeeds(Path directory) {
      return List.of(read(writeSrs(directory)));
    }

    @Override
    void parse(MemorySegment bytes, Arena arena) {
      ProverSrs.read(InputSource.ofBytes(bytes.toArray(JAVA_BYTE)), 2);
    }
  },
  AGGREGATE {
    @Override
    List<byte[]> createSeeds(Path directory) {
      Path circuit = fixture("circom/multiplier-bls12-381");
      var key = SnarkjsJson.readVerifyingKey(circuit.resolve("verification_key.json"));
      var statement =
          new ProvedStatement(
              SnarkjsJson.readProof(circuit.resolve("proof.json")),
              SnarkjsJson.readPublicInputs(circuit.resolve("public.json"), key));
      try (OpenDevice host = Backends.builder().build().openHost()) {
        var aggregator = new Aggregator(ProverSrs.read(writeSrs(directory), 2), key, host.device());
        return List.of(aggregator.aggregate(List.of(statement)).toBytes());
      }
    }

    @Override
    void parse(MemorySegment bytes, Arena arena) {
      byte[] input = bytes.toArray(JAVA_BYTE);
      if (!Arrays.equals(AggregateProof.decode(input).toBytes(), input)) {
        throw new AssertionError("a second encoding of an aggregate was accepted");
      }
    }
  },
  /** The first byte picks a real request, and the rest replace its first vanilla proof. */
  BINCODE {
    @Override
    List<byte[]> createSeeds(Path directory) {
      List<byte[]> seeds = new ArrayList<>();
      for (ProofRequest request : REQUESTS.get()) {
        byte[] proof =
            MemorySegment.ofBuffer(request.vanillaProofs().getFirst()).toArray(JAVA_BYTE);
        seeds.add(Bytes.concat(new byte[] {(byte) seeds.size()}, proof));
      }
      return seeds;
    }

    @Override
    void parse(MemorySegment bytes, Arena arena) {
      if (bytes.byteSize() == 0) {
        return;
      }
      ProofRequest real =
          REQUESTS.get().get(Math.floorMod(bytes.get(JAVA_BYTE, 0), REQUESTS.get().size()));
      List<ByteBuffer> proofs = new ArrayList<>(real.vanillaProofs());
      proofs.set(0, ByteBuffer.wrap(bytes.asSlice(1).toArray(JAVA_BYTE)));
      ProofRequest request =
          new ProofRequest(
              real.kind(),
              real.sectorSize(),
              real.registeredProof(),
              real.vanillaProof(),
              proofs,
              real.sectorNumber(),
              real.minerId(),
              real.randomness(),
              real.partitionIndex(),
              real.commROld(),
              real.commRNew(),
              real.commDNew());
      FilecoinStatement.decode(request).publicInputs(0);
      FilecoinStatement.of(request).partition(0);
    }
  };

  private static final Circuit SQUARE =
      cs -> {
        var x = cs.secret(3);
        Numbers.publish(cs, Numbers.multiply(cs, x, x));
      };
  private static final Supplier<Shape> SQUARE_SHAPE =
      Suppliers.memoize(() -> CompiledCircuit.compile(Curve.BLS12_381, SQUARE).shape());
  private static final Supplier<List<ProofRequest>> REQUESTS =
      Suppliers.memoize(
          () ->
              Stream.of("wpost-2k-second", "winning-2k", "snap-2k")
                  .map(name -> ProofRequest.read(read(fixture("filecoin/" + name + ".json"))))
                  .toList());

  /** Jazzer's entry. The system property {@code parser} names the constant. */
  public static void fuzzerTestOneInput(byte[] input) {
    valueOf(System.getProperty("parser")).accepts(input);
  }

  /**
   * Returns whether an input parses. The only other valid outcome is a one-line validation error.
   */
  boolean accepts(byte[] input) {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment bytes = arena.allocateFrom(JAVA_BYTE, input);
      parse(bytes, arena);
      return true;
    } catch (BadInputException e) {
      if (e.getMessage().lines().count() != 1) {
        throw new AssertionError("the error message is not one line", e);
      }
      return false;
    }
  }

  /** Returns valid inputs, and may use the directory to make them. */
  abstract List<byte[]> createSeeds(Path directory);

  abstract void parse(MemorySegment bytes, Arena arena);

  private static List<byte[]> circom(String file) {
    return Stream.of("multiplier-bn254", "multiplier-bls12-381", "unused-signals-bn254")
        .map(name -> read(fixture("circom/" + name + "/" + file)))
        .toList();
  }

  private static Path setUp(Path directory) {
    Path file = directory.resolve("square.params");
    try (OpenDevice host = Backends.builder().build().openHost()) {
      TestSetup.write(SQUARE_SHAPE.get(), KeyFormat.PARAMS, file, host.device());
    }
    return file;
  }

  private static Path writeSrs(Path directory) {
    Path file = directory.resolve("test.srs");
    try (OpenDevice host = Backends.builder().build().openHost()) {
      TestSrs.write(file, 2, host.device());
    }
    return file;
  }

  private static Path fixture(String name) {
    return Path.of(System.getProperty("grotto.fixtures"), name);
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
