// An array of scalars in up to four buffers of 2^PART_BITS scalars each, because a device may limit
// one allocation to less than a vector. The host passes null for the unused parts.

#include "dialect.h"
#include "scalar_parts.h"

#define SCALAR_QUADS 2

// Declares a kernel's parameters for an array, and collects them into a `scalar_array`.
#define SCALAR_ARRAY(name) \
  GLOBAL quad* name##0, GLOBAL quad* name##1, GLOBAL quad* name##2, GLOBAL quad* name##3
#define JOIN_PARTS(name) scalar_array name = {name##0, name##1, name##2, name##3}

typedef struct { GLOBAL quad *first, *second, *third, *fourth; } scalar_array;

INLINE GLOBAL quad* locate_scalar(scalar_array array, u32 index) {
#if PART_BITS >= 31
  return array.first + (u64)index * SCALAR_QUADS;
#else
  u32 part = index >> PART_BITS;
  GLOBAL quad* start = part < 2 ? (part == 0 ? array.first : array.second)
                                : (part == 2 ? array.third : array.fourth);
  return start + (u64)(index & ((1u << PART_BITS) - 1)) * SCALAR_QUADS;
#endif
}

// For files in which `fp` is the scalar field.
#define load_scalar(array, index) fp_load(locate_scalar(array, index), 0)
#define store_scalar(array, index, value) fp_store(locate_scalar(array, index), 0, value)
