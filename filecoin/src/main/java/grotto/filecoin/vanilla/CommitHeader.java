package grotto.filecoin.vanilla;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.hash.HashCode;
import grotto.api.field.Element;

/** The part of a {@link CommitOutput} that is on the chain. Parsing it skips the openings. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record CommitHeader(
    @JsonProperty("registered_proof") String registeredProof,
    @JsonProperty("comm_r") Element commR,
    @JsonProperty("comm_d") Element commD,
    HashCode seed,
    HashCode ticket) {}
