// A sorted list is partitioned into runs of equal length, one per thread, regardless of bucket
// boundaries. The thread in whose run a bucket starts writes the bucket; each later run writes a
// partial sum.

#include "entries.h"

INLINE u32 run_length(GLOBAL const u32* offsets, u32 buckets, u32 threads) {
  return max(ceil_div(offsets[buckets], threads), 4u);
}
