/** A backend written as an outsider would write it, against the API jar alone. */
module example.buckets {
  requires grotto.api;

  provides grotto.api.backend.Backend with
      example.buckets.BucketBackend;
}
