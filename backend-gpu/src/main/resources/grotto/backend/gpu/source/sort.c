// Sorts entries by key, most significant digit first. A pass takes a list that is in order of
// key >> (shift + bits) and leaves it in order of key >> shift; each such value is a bin. Work is
// split into tiles of equal length whatever the keys are, so skewed scalars cost nothing extra.
//
// `cursors` has a zero and then a word for each bin. count_bins leaves the sizes there, a scan makes
// them starts, and scatter_bins moves each to its bin's end: the whole is then the list's offsets.

#include "entries.h"

#define SORT_ITEMS 8
#define TILE (GROUP_SIZE * SORT_ITEMS)
// Bins that a tile counts in shared memory. The rare entry beyond them goes directly to `cursors`.
#define TILE_BINS (2 * GROUP_SIZE)

// The previous pass's last offset, or for the first pass the number that the host knows.
INLINE u32 list_length(GLOBAL const u32* previous, u32 last) {
  return previous ? previous[last] : last;
}

INLINE u32 first_bin(GLOBAL const u32* keys, u32 first, u32 length, u32 shift, u32 bits) {
  return first < length ? (keys[first] & ~KEY_SKIPPED) >> (shift + bits) << bits : 0;
}

KERNEL count_bins(GLOBAL const u32* keys, GLOBAL const u32* previous, u32 last, u32 shift,
                  u32 bits, GLOBAL u32* cursors) {
  SHARED u32 sizes[TILE_BINS];
  u32 length = list_length(previous, last), first = group_index() * TILE, thread = local_index();
  u32 key[SORT_ITEMS], base = first_bin(keys, first, length, shift, bits);
  UNROLL for (u32 j = 0; j < SORT_ITEMS; j++) {
    u32 i = first + j * GROUP_SIZE + thread;
    key[j] = i < length ? keys[i] : KEY_SKIPPED;
  }
  sizes[thread] = sizes[thread + GROUP_SIZE] = 0;
  sync_group();
  UNROLL for (u32 j = 0; j < SORT_ITEMS; j++) {
    if (key[j] & KEY_SKIPPED) continue;
    u32 bin = (key[j] >> shift) - base;
    if (bin < TILE_BINS) fetch_and_add(&sizes[bin], 1u);
    else fetch_and_add(&cursors[1 + base + bin], 1u);
  }
  sync_group();
  UNROLL for (u32 j = 0; j < 2; j++) {
    u32 bin = j * GROUP_SIZE + thread;
    if (sizes[bin] != 0) fetch_and_add(&cursors[1 + base + bin], sizes[bin]);
  }
}

// Gathers each bin's entries in shared memory, so that they are written in contiguous runs. The
// last pass, whose shift is 0, writes no keys.
KERNEL scatter_bins(GLOBAL const u32* keys, GLOBAL const u32* references,
                    GLOBAL const u32* previous, u32 last, u32 shift, u32 bits, GLOBAL u32* cursors,
                    GLOBAL u32* sorted_keys, GLOBAL u32* sorted_references) {
  SHARED u32 slots[TILE_BINS], displacements[TILE_BINS];
  SHARED u32 staged_keys[TILE], staged_references[TILE], staged;
  u32 length = list_length(previous, last), first = group_index() * TILE, thread = local_index();
  u32 key[SORT_ITEMS], reference[SORT_ITEMS], rank[SORT_ITEMS];
  u32 base = first_bin(keys, first, length, shift, bits);
  UNROLL for (u32 j = 0; j < SORT_ITEMS; j++) {
    u32 i = first + j * GROUP_SIZE + thread;
    key[j] = i < length ? keys[i] : KEY_SKIPPED;
    reference[j] = i < length ? references[i] : 0;
  }
  slots[thread] = slots[thread + GROUP_SIZE] = 0;
  if (thread == 0) staged = 0;
  sync_group();

  UNROLL for (u32 j = 0; j < SORT_ITEMS; j++) {
    if (key[j] & KEY_SKIPPED) continue;
    u32 bin = (key[j] >> shift) - base;
    if (bin < TILE_BINS) {
      rank[j] = fetch_and_add(&slots[bin], 1u);
    } else {
      u32 output_index = fetch_and_add(&cursors[1 + base + bin], 1u);
      if (shift != 0) sorted_keys[output_index] = key[j];
      sorted_references[output_index] = reference[j];
      key[j] = KEY_SKIPPED;
    }
  }
  sync_group();

  UNROLL for (u32 j = 0; j < 2; j++) {
    u32 bin = j * GROUP_SIZE + thread, size = slots[bin];
    if (size == 0) continue;
    u32 output_index = fetch_and_add(&cursors[1 + base + bin], size),
        slot = fetch_and_add(&staged, size);
    slots[bin] = slot;
    displacements[bin] = output_index - slot;
  }
  sync_group();

  UNROLL for (u32 j = 0; j < SORT_ITEMS; j++) {
    if (key[j] & KEY_SKIPPED) continue;
    u32 slot = slots[(key[j] >> shift) - base] + rank[j];
    staged_keys[slot] = key[j];
    staged_references[slot] = reference[j];
  }
  sync_group();

  UNROLL for (u32 j = 0; j < SORT_ITEMS; j++) {
    u32 slot = j * GROUP_SIZE + thread;
    if (slot >= staged) continue;
    u32 output_index = displacements[(staged_keys[slot] >> shift) - base] + slot;
    if (shift != 0) sorted_keys[output_index] = staged_keys[slot];
    sorted_references[output_index] = staged_references[slot];
  }
}
