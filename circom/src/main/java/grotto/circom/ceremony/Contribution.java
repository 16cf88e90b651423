package grotto.circom.ceremony;

import java.util.Optional;

/**
 * One contribution to a key.
 *
 * @param hash the BLAKE2b-512 hash that the contributor publishes, in hexadecimal
 * @param name possibly empty. No hash covers it, so it does not identify the contributor.
 * @param beacon present if the contribution's secret is public
 */
public record Contribution(String hash, String name, Optional<Beacon> beacon) {}
