// The powers of a ratio, each the product of two entries of a small table: one of the first
// 2^low_bits for the index's low bits, and one of the rest for its high bits.

#include "field.h"

INLINE u32 reverse_bits(u32 value, u32 bits) {
  u32 mask = NONE;
  UNROLL for (u32 width = 16; width > 0; width /= 2) {
    mask ^= mask << width;
    value = (value >> width & mask) | (value << width & ~mask);
  }
  return bits == 0 ? 0 : value >> (32 - bits);
}

INLINE fp compute_power(GLOBAL const quad* table, u32 low_bits, u32 i) {
  u32 lows = 1u << low_bits;
  return fp_mul(fp_load(table, i & (lows - 1)), fp_load(table, lows + (i >> low_bits)));
}
