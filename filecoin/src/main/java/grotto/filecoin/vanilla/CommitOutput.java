package grotto.filecoin.vanilla;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.hash.HashCode;
import grotto.api.field.Element;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The output of a seal's first commit phase, "C1".
 *
 * @param partitions under a single key, the challenges of each partition
 */
public record CommitOutput(
    @JsonProperty("registered_proof") String registeredProof,
    @JsonProperty("vanilla_proofs") Map<String, List<List<Challenge>>> partitions,
    @JsonProperty("comm_r") Element commR,
    @JsonProperty("comm_d") Element commD,
    @JsonProperty("replica_id") Element replicaId,
    HashCode seed,
    HashCode ticket) {
  /** One node's proofs. The labelings repeat what the columns hold, so the circuit ignores them. */
  public record Challenge(
      @JsonProperty("comm_d_proofs") MerkleProof data,
      @JsonProperty("comm_r_last_proof") MerkleProof replica,
      @JsonProperty("replica_column_proofs") Columns columns,
      @JsonProperty("labeling_proofs") List<Labeling> labelings,
      @JsonProperty("encoding_proof") Labeling encoding) {}

  /** The columns of a node and of its parents. */
  public record Columns(
      @JsonProperty("c_x") ColumnProof own,
      @JsonProperty("drg_parents") List<ColumnProof> drgParents,
      @JsonProperty("exp_parents") List<ColumnProof> expanderParents) {}

  /** A column and the proof of its hash. */
  public record ColumnProof(Column column, @JsonProperty("inclusion_proof") MerkleProof proof) {}

  /** A node's label in every layer. */
  public record Column(long index, @JsonProperty("rows") List<Element> labels) {
    /** Rust's deserializer requires this key, which stands for a type parameter. */
    @JsonProperty(value = "_h", access = JsonProperty.Access.READ_ONLY)
    @Nullable Void hasher() {
      return null;
    }
  }

  /** The hash inputs of one label. */
  public record Labeling(
      List<Element> parents, @JsonProperty("layer_index") int layer, long node) {}
}
