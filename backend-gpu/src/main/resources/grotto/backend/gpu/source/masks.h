// A mask has bit i % 32 of word i / 32 for wire i. Its ranks count the bits set before each word.

#include "dialect.h"

INLINE bool has_bit(GLOBAL const u32* mask, u32 wire) { return mask[wire / 32] >> (wire % 32) & 1; }

INLINE u32 count_ones_below(u32 word, u32 wire) { return count_ones(word & ((1u << (wire % 32)) - 1)); }

INLINE u32 find_rank(GLOBAL const u32* mask, GLOBAL const u32* ranks, u32 wire) {
  return ranks[wire / 32] + count_ones_below(mask[wire / 32], wire);
}
