// Accumulates a sorted list into zeroed XYZZ buckets.

#include "point.h"
#include "runs.h"

// Without references, entry i is point i.
KERNEL accumulate(GLOBAL const quad* points, GLOBAL const u32* references,
                  GLOBAL const u32* offsets, u32 buckets, u32 threads, GLOBAL quad* sums,
                  GLOBAL quad* partials, GLOBAL u32* partial_buckets) {
  u32 thread = thread_index(), run = run_length(offsets, buckets, threads), entry = thread * run;
  u32 stop = min(entry + run, offsets[buckets]);
  partial_buckets[thread] = NONE;
  // A thread whose run is empty must not return: it takes part in every `reconverge`.
  bool empty = entry >= stop;
  if (empty) entry = stop;
  u32 bucket = empty ? 0 : find_bucket(offsets, buckets, 0, entry), end = offsets[bucket + 1];
  bool partial = !empty && entry > offsets[bucket];
  if (partial) partial_buckets[thread] = bucket;
  xyzz sum = xyzz_infinity();
  u32 reference = references && !empty ? references[entry] : entry;
  // Every thread runs the same number of iterations, as `reconverge` requires.
  NO_UNROLL for (u32 iteration = 0; iteration < run; iteration++) {
    reconverge();
    if (entry == stop) continue;
    affine point = affine_load(points, reference & REFERENCE_INDEX);
    if (entry == end) {
      xyzz_store(partial ? partials : sums, partial ? thread : bucket, sum);
      partial = false;
      sum.zz = fe_zero();
      bucket = find_bucket(offsets, buckets, bucket + 1, entry);
      end = offsets[bucket + 1];
    }
    if (reference & REFERENCE_NEGATED) point.y = fe_negate(point.y);
    entry++;
    reference = references && entry < stop ? references[entry] : entry;
    sum = xyzz_add_affine(sum, point);
  }
  if (!empty) xyzz_store(partial ? partials : sums, partial ? thread : bucket, sum);
}
