package grotto.api.backend;

/** How often loaded points will be used, which decides whether precomputation is amortized. */
public enum Reuse {
  /** For one proof: load as little as possible, and read the points in place if that is faster. */
  ONCE,
  /** For many: convert them, keep them on the device and precompute multiples, as memory allows. */
  MANY
}
