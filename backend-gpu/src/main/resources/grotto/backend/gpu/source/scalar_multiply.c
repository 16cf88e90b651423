// Variable-base scalar multiplication and short sums, from affine points to Jacobian ones.

#include "jacobian.h"
#include "entries.h"
#include "signed_digits.h"

// Entry e of point i's table is point 2 e point_count + i; the point `point_count` after that one
// holds its x times beta and beta^2.
INLINE affine load_digit(GLOBAL const quad* table, u32 point_count, u32 point, u32 digit) {
  u32 x = 2 * (2 * digit_entry(digit) * point_count + point), rotation = digit_rotation(digit);
  affine r = {fe_load(table, rotation == 0 ? x : x + 2 * point_count + rotation - 1),
              fe_load(table, x + 1)};
  if (digit_is_negative(digit)) r.y = fe_negate(r.y);
  return r;
}

// Computes pair_count + 1 results for each of `count` items. The first `pair_count` combine the
// item's points 0 and 1 with two scalars each, sharing the doublings (Straus); the last multiplies
// its last point. The items in a block of 2^block_shift share their scalars, and item 0 has index
// `first_item` in the first block.
KERNEL multiply_points(GLOBAL const quad* table, GLOBAL const u8* digits, u32 count, u32 pair_count,
                       u32 first_item, u32 block_shift, u32 block_count, GLOBAL quad* results) {
  u32 result = thread_index() / count, item = thread_index() % count;
  if (result > pair_count) return;
  u32 term_count = result < pair_count ? 2 : 1, last_point = pair_count > 0 ? 2 * count : 0;
  u32 point = item + (result < pair_count ? 0 : last_point);
  u32 scalar_count = (2 * pair_count + 1) * block_count;
  digits += 2 * result * block_count + ((first_item + item) >> block_shift);
  GLOBAL const u8* lengths = digits + (u64)MAX_DIGITS * scalar_count;
  u32 position = max((u32)lengths[0], (u32)lengths[(term_count - 1) * block_count]);
  jacobian sum = jacobian_infinity();
  // An iteration adds the remaining digits of position - 1, and then doubles. An addition of equal
  // points ends it early, so that its doubling computes their sum.
  u32 term = 0;
  NO_UNROLL while (position > 0) {
    bool equal = false;
    NO_UNROLL for (; term < term_count && !equal; term++) {
      u32 digit = digits[(u64)(position - 1) * scalar_count + term * block_count];
      if (digit != 0) {
        affine addend = load_digit(table, last_point + count, point + term * count, digit);
        equal = jacobian_add_unless_equal(&sum, addend);
      }
    }
    if (!equal) {
      term = 0;
      position--;
    }
    if (position > 0) sum = jacobian_double(sum);
  }
  jacobian_store(results, thread_index(), sum);
}

// Result i is the sum of the points that the references from offsets[i] up to offsets[i + 1] name.
KERNEL sum_segments(GLOBAL const quad* points, GLOBAL const u32* references,
                    GLOBAL const u32* offsets, u32 count, GLOBAL quad* results) {
  u32 segment = thread_index();
  if (segment >= count) return;
  jacobian sum = jacobian_infinity();
  NO_UNROLL for (u32 entry = offsets[segment]; entry < offsets[segment + 1]; entry++) {
    affine point = affine_load(points, references[entry] & REFERENCE_INDEX);
    if (references[entry] & REFERENCE_NEGATED) point.y = fe_negate(point.y);
    if (jacobian_add_unless_equal(&sum, point)) sum = jacobian_double(sum);
  }
  jacobian_store(results, segment, sum);
}
