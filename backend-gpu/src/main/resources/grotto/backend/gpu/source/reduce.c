// Reduces buckets to the few points that the host combines.

#include "team.h"
#include "runs.h"

// One level of a binary tree over each bucket's sums. Node 0 is the bucket, and node k the partial
// sum that lies k `stride` runs on; each odd node is added to the one before it.
//
// A team processes a window of `stride` runs, which holds at most one node, of the bucket that the
// window starts in. A long bucket's odd nodes are in every other window, so adjacent teams process
// those.
KERNEL merge_partials(GLOBAL const u32* offsets, u32 buckets, u32 runs, u32 stride, GLOBAL quad* sums,
                      GLOBAL quad* partials, GLOBAL const u32* partial_buckets) {
  SHARED team teams[GROUP_SIZE / TEAM_SIZE];
  u32 window = group_index() / 2 * (2 * GROUP_SIZE / TEAM_SIZE) + local_index() / TEAM_SIZE * 2
      + group_index() % 2;
  u32 start = window * stride, bucket = start < runs ? partial_buckets[start] : NONE, node = 0,
      position = 0;
  bool enabled = false;
  if (bucket != NONE) {
    u32 run = run_length(offsets, buckets, runs), first = offsets[bucket] / run;
    node = ceil_div(start - first, stride);
    position = first + node * stride;
    enabled = node % 2 == 1 && position <= (offsets[bucket + 1] - 1) / run;
  }
  team_add(node == 1 ? sums : partials, node == 1 ? bucket : position - stride, partials, position,
           enabled, &teams[local_index() / TEAM_SIZE]);
}

// One level of the weighted sum of buckets. Before level k, each block of 2^k buckets holds its
// total at 0, and at 2^i the sum of its buckets whose index has bit i. Joining two blocks adds
// these pairwise and leaves the upper total in place, at 2^k. That is two additions per bucket, at
// logarithmic depth.
KERNEL fold_buckets(GLOBAL quad* sums, u32 buckets, u32 level) {
  SHARED team teams[GROUP_SIZE / TEAM_SIZE];
  u32 thread = thread_index() / TEAM_SIZE, block = thread / (level + 1), bit = thread % (level + 1);
  bool enabled = block < buckets >> (level + 1);
  u32 lower = (block << (level + 1)) + (1u << bit >> 1);
  team_add(sums, lower, sums, lower + (1u << level), enabled, &teams[local_index() / TEAM_SIZE]);
}

// Writes each folded set's total, then its sum for each bit, as Jacobian points with canonical
// coordinates.
KERNEL export_folded(GLOBAL const quad* sums, u32 sets, u32 bucket_bits, GLOBAL quad* out) {
  u32 thread = thread_index(), set = thread / (bucket_bits + 1), part = thread % (bucket_bits + 1);
  if (set >= sets) return;
  xyzz p = xyzz_load(sums, (set << bucket_bits) + (1u << part >> 1));
  fe_store(out, 3 * thread, fe_from_montgomery(fe_mul(p.x, p.zz)));
  fe_store(out, 3 * thread + 1, fe_from_montgomery(fe_mul(p.y, p.zzz)));
  fe_store(out, 3 * thread + 2, fe_from_montgomery(p.zz));
}
