// An MSM is a list of entries, each of which adds one point to one bucket. An entry is a key, which
// is its bucket, and a reference to its point. Once the list is sorted, `offsets` replaces the
// keys: bucket b holds the entries from offsets[b] up to offsets[b + 1].

#include "dialect.h"

// Set in the key of an entry that adds nothing. Sorting drops it.
#define KEY_SKIPPED 0x80000000u

#define REFERENCE_NEGATED 0x80000000u
#define REFERENCE_INDEX 0x3fffffffu
// In a chain: the next entry belongs to another bucket, or there is none.
#define REFERENCE_LAST 0x40000000u

// The bucket that holds an entry, given that it is not below `low`.
INLINE u32 find_bucket(GLOBAL const u32* offsets, u32 buckets, u32 low, u32 entry) {
  if (offsets[low + 1] > entry) return low;
  u32 high = buckets;
  NO_UNROLL while (high - low > 1) {
    u32 middle = low + (high - low) / 2;
    if (offsets[middle] <= entry) low = middle; else high = middle;
  }
  return low;
}
