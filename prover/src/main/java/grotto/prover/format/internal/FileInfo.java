package grotto.prover.format.internal;

import grotto.api.BadInputException;
import grotto.prover.format.internal.SnarkjsReader.Document;
import grotto.prover.groth16.VerifyingKey;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.exc.StreamConstraintsException;

/** Describes a file of any kind that Grotto reads, from its headers. */
public final class FileInfo {
  /** The property that names the format. */
  public static final String KIND = "kind";

  /** The property that says why a key is unsafe to deploy; absent for other keys. */
  public static final String WARNING = "warning";

  static final String NO_CONTRIBUTION =
      "the key has had no contribution, so anyone can forge proofs; do not deploy it";

  private FileInfo() {}

  /**
   * Returns the file's properties in display order. Values are strings and numbers.
   *
   * @throws BadInputException if the file is corrupt or of no known kind
   */
  public static Map<String, Object> describe(Path file) {
    Map<String, Object> properties = InputFiles.read(file, FileInfo::describe);
    FileKind kind = FileKind.of(file);
    if (kind == FileKind.SYM) {
      properties.put("signals", Sym.countSignals(file));
    } else if (kind == FileKind.JSON) {
      properties.putAll(InputFiles.withErrorContext(file, () -> describeJson(file)));
    }
    return properties;
  }

  static Map<String, Object> describe(MemorySegment bytes) {
    FileKind kind = FileKind.detect(bytes);
    Map<String, Object> properties = new LinkedHashMap<>();
    properties.put(KIND, kind.toString());
    properties.put("bytes", bytes.byteSize());
    switch (kind) {
      case ZKEY -> {
        ZkeyFile zkey = new ZkeyFile(bytes);
        var _ = zkey.toKey("", null, Arena.ofAuto());
        zkey.describe(properties);
      }
      case PREPARED -> new PreparedFile(bytes).describe(properties);
      case WTNS -> new WtnsFile(bytes).describe(properties);
      case R1CS -> new R1csFile(bytes).describe(properties);
      case BELLPERSON_KEY -> new ParamsFile(bytes).describe(properties);
      case COMPRESSED_PROOFS -> properties.put("proofs", CompressedProofsFile.decode(bytes).size());
      case AGGREGATE ->
          properties.put("proofs", 1 << SnarkPackFiles.findRoundCount(bytes).orElseThrow());
      case SRS, SYM, PTAU, WASM, JSON -> {}
      case LFS_POINTER, WEB_PAGE, GZIP, ARCHIVE, EMPTY, UNKNOWN ->
          throw new BadInputException("is " + kind);
    }
    return properties;
  }

  static void describe(VerifyingKey key, Map<String, Object> properties) {
    properties.put("curve", key.curve().toString());
    properties.put("public inputs", key.publicInputs());
    if (key.isForgeable()) {
      properties.put(WARNING, NO_CONTRIBUTION);
    }
  }

  private static Map<String, Object> describeJson(Path file) throws IOException {
    Json json;
    try (InputStream in = Files.newInputStream(file)) {
      json = Json.parse(in);
    } catch (BadInputException e) {
      if (e.getCause() instanceof StreamConstraintsException) {
        // Filecoin requests and circuit inputs have higher limits than snarkjs's documents.
        return Map.of(KIND, "JSON text that exceeds the limits of a proof or verification key");
      }
      throw e;
    }
    Document document = Document.classify(json);
    Map<String, Object> properties = new LinkedHashMap<>();
    properties.put(KIND, document.description);
    switch (document) {
      case PROOF, STATEMENT ->
          properties.put("curve", SnarkjsReader.readProof(json).curve().toString());
      case VERIFYING_KEY -> describe(SnarkjsReader.readVerifyingKey(json), properties);
      case PUBLIC_INPUTS -> properties.put("public inputs", json.size());
      case OTHER -> {}
    }
    return properties;
  }
}
