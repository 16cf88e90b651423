// Lists the wires, from `first` up to `end`, that are both in a mask of a witness and in the density
// mask of a key.

#include "masks.h"
#include "entries.h"

INLINE u32 select_wires(GLOBAL const u32* wires, GLOBAL const u32* density, u32 first, u32 end,
                        u32 word) {
  if (32 * word >= end) return 0;
  u32 bits = wires[word] & density[word];
  if (word == first / 32) bits &= NONE << (first % 32);
  return word == end / 32 ? bits & ~(NONE << (end % 32)) : bits;
}

// Counts the selected wires in each word, from the one that holds `first`; a scan turns the counts
// into ranks.
KERNEL count_selected(GLOBAL const u32* wires, GLOBAL const u32* density, u32 first, u32 end,
                      u32 words, GLOBAL u32* counts) {
  u32 i = thread_index();
  if (i < words) counts[i] = count_ones(select_wires(wires, density, first, end, first / 32 + i));
}

// Lists each selected wire's base index, which is its rank in `density` minus `first_base`, and its
// rank in `wires`.
KERNEL list_selected(GLOBAL const u32* wires, GLOBAL const u32* density, u32 first, u32 end,
                     GLOBAL const u32* ranks, GLOBAL const u32* density_ranks, u32 first_base,
                     GLOBAL u32* bases, GLOBAL const u32* wire_ranks, GLOBAL u32* values) {
  u32 wire = first + thread_index(), word = select_wires(wires, density, first, end, wire / 32);
  if (!(word >> (wire % 32) & 1)) return;
  u32 output_index = ranks[wire / 32 - first / 32] + count_ones_below(word, wire);
  bases[output_index] = find_rank(density, density_ranks, wire) - first_base;
  values[output_index] = find_rank(wires, wire_ranks, wire);
}

// Lists an entry for each wire in `density`, whose key has bit i from mask i. The masks lie `stride`
// words apart and start at word `first_word`. Entry 0 belongs to the base of rank `first_rank`.
KERNEL list_patterns(GLOBAL const u32* masks, u32 mask_count, u32 stride, u32 first_word, u32 first,
                     u32 end, GLOBAL const u32* density, GLOBAL const u32* density_ranks,
                     u32 first_rank, u32 first_base, GLOBAL u32* keys, GLOBAL u32* references) {
  u32 wire = first + thread_index();
  if (wire >= end || !has_bit(density, wire)) return;
  u32 pattern = 0, rank = find_rank(density, density_ranks, wire);
  NO_UNROLL for (u32 i = 0; i < mask_count; i++) {
    pattern |= (u32)has_bit(masks + i * stride, wire - 32 * first_word) << i;
  }
  keys[rank - first_rank] = pattern == 0 ? KEY_SKIPPED : pattern;
  references[rank - first_rank] = rank - first_base;
}
