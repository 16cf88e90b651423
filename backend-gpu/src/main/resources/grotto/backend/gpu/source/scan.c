// Exclusive prefix sums, a tile at a time.

#include "dialect.h"

#define SCAN_ITEMS 8

// Scans each tile in place, and writes its total.
KERNEL scan_tiles(GLOBAL u32* values, u32 count, GLOBAL u32* totals) {
  SHARED u32 sums[2][GROUP_SIZE];
  u32 first = thread_index() * SCAN_ITEMS, thread = local_index(), prefixes[SCAN_ITEMS],
      thread_total = 0;
  UNROLL for (u32 i = 0; i < SCAN_ITEMS; i++) {
    prefixes[i] = thread_total;
    thread_total += first + i < count ? values[first + i] : 0;
  }
  u32 sum = thread_total, buffer_index = 0;
  for (u32 distance = 1; distance < GROUP_SIZE; distance *= 2, buffer_index ^= 1) {
    sums[buffer_index][thread] = sum;
    sync_group();
    sum += thread >= distance ? sums[buffer_index][thread - distance] : 0;
  }
  UNROLL for (u32 i = 0; i < SCAN_ITEMS; i++) {
    if (first + i < count) values[first + i] = sum - thread_total + prefixes[i];
  }
  if (thread == GROUP_SIZE - 1) totals[group_index()] = sum;
}

KERNEL add_tile_starts(GLOBAL u32* values, u32 count, GLOBAL const u32* starts) {
  u32 i = thread_index();
  if (i < count) values[i] += starts[i / (GROUP_SIZE * SCAN_ITEMS)];
}
