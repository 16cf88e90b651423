// Shortens a sorted list by affine additions that share their inversions (Montgomery's trick): five
// products and a square each, where an XYZZ addition takes eight and two.
//
// The list is split into chains of `steps` entries. A thread owns many chains and advances them all
// by one entry with one inversion. Chain c's sum for bucket b goes to index c + b of the output:
// both numbers are non-decreasing along the list, so indices are distinct and the output is sorted
// too.

#include "point.h"
#include "entries.h"

// Adjacent threads keep their chains' state interleaved, so that their accesses coalesce.
#define INTERLEAVE 32
#define STATE_X 0
#define STATE_Y (FE_QUADS * INTERLEAVE)
#define STATE_PRODUCT (2 * FE_QUADS * INTERLEAVE)

INLINE GLOBAL quad* locate_state(GLOBAL quad* states, u32 chain) {
  return states + (u64)(chain / INTERLEAVE) * (3 * FE_QUADS * INTERLEAVE) + chain % INTERLEAVE;
}

// Transposes the references into step order, `stride` chains per step, flags the last of each
// bucket and records its output index. `steps` is a multiple of four.
KERNEL lay_out_chains(GLOBAL const quad* references, GLOBAL const u32* offsets, u32 buckets,
                      u32 steps, u32 stride, GLOBAL u32* links, GLOBAL u32* output_indices) {
  u32 chain = thread_index(), length = offsets[buckets], entry = chain * steps;
  if (chain >= ceil_div(length, steps)) return;
  u32 stop = min(length, entry + steps);
  u32 bucket = find_bucket(offsets, buckets, 0, entry), end = min(stop, offsets[bucket + 1]);
  NO_UNROLL for (u32 step = 0; step < steps; step += 4) {
    quad loaded = entry < stop ? references[entry / 4] : make_quad(NONE, NONE, NONE, NONE);
    u32 words[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
    UNROLL for (u32 j = 0; j < 4; j++) {
      u32 position = (step + j) * stride + chain, link = entry < stop ? words[j] : NONE;
      if (++entry == end) {
        link |= REFERENCE_LAST;
        output_indices[position] = chain + bucket;
        if (entry < stop) {
          bucket = find_bucket(offsets, buckets, bucket + 1, entry);
          end = min(stop, offsets[bucket + 1]);
        }
      }
      links[position] = link;
    }
  }
}

// Writes the output's offsets, and infinity at the indices that no chain writes.
KERNEL offset_chain_sums(GLOBAL const u32* offsets, u32 buckets, u32 steps, GLOBAL u32* sum_offsets,
                         GLOBAL quad* sums) {
  u32 bucket = thread_index();
  if (bucket > buckets) return;
  u32 start = offsets[bucket];
  sum_offsets[bucket] = start / steps + bucket;
  if (bucket == buckets) return;
  u32 end = offsets[bucket + 1];
  if (end == start || end % steps == 0) affine_store(sums, end / steps + bucket, affine_infinity());
}

// The denominator of the slope from a to the point with abscissa x: never zero, so that one pair of
// equal or opposite points cannot corrupt the shared inversion.
INLINE fe slope_denominator(affine a, fe x) {
  fe dx = fe_sub(x, a.x);
  return fe_is_zero(dx) ? fe_double(a.y) : dx;
}

// The operands of one addition: the chain's current sum, the point to add, and the product of the
// preceding denominators.
typedef struct { affine sum, point; fe prefix_product; } operands;

INLINE operands load_operands(GLOBAL const quad* points, u32 link, GLOBAL const quad* state, u32 step) {
  u32 index = link == NONE ? 0 : link & REFERENCE_INDEX;
  operands r = {affine_infinity(), affine_load(points, index), fe_zero()};
  if (step > 0 && link != NONE) {
    r.sum.x = fe_load_strided(state + STATE_X, INTERLEAVE);
    r.sum.y = fe_load_strided(state + STATE_Y, INTERLEAVE);
    r.prefix_product = fe_load_strided(state + STATE_PRODUCT, INTERLEAVE);
  }
  return r;
}

// Returns sum + point. On entry *inverse is the inverse of prefix_product times this denominator;
// on return it is the inverse of prefix_product.
INLINE affine add_unwinding(affine sum, affine point, fe prefix_product, fe* inverse) {
  if (is_infinity(sum.x)) return point;
  if (is_infinity(point.x)) return sum;
  fe dx = fe_sub(point.x, sum.x), dy = fe_sub(point.y, sum.y);
  bool cancels = false;
  if (fe_is_zero(dx)) {
    cancels = !fe_is_zero(dy);
    dx = fe_double(sum.y);
    dy = tangent_numerator(sum.x);
  }
  fe x_sum = fe_add(sum.x, point.x), reciprocal = fe_mul_unreduced(*inverse, prefix_product);
  *inverse = fe_mul_unreduced(*inverse, dx);
  fe slope = fe_mul_unreduced(dy, reciprocal), x = fe_sub(fe_sqr(slope), x_sum);
  sum.y = fe_sub(fe_mul(slope, fe_sub(sum.x, x)), sum.y);
  sum.x = x;
  if (cancels) FE_PART(sum.x, 0).w[LIMBS - 1] = NONE;
  return sum;
}

// Prefetching one iteration hides memory latency, but an extension field leaves no registers for
// it.
#define PREFETCH (DEGREE == 1)

// Each sweep over a thread's chains unwinds the running product of this step's denominators and
// builds the next step's, so sweeps alternate in direction.
KERNEL add_chains(GLOBAL const quad* points, GLOBAL const u32* links, GLOBAL const u32* output_indices,
                  GLOBAL const u32* offsets, u32 buckets, u32 steps, u32 stride, u32 threads,
                  GLOBAL quad* states, GLOBAL quad* sums) {
  u32 chain = thread_index(), chains = ceil_div(offsets[buckets], steps);
  if (chain >= chains) return;
  u32 chain_count = ceil_div(chains - chain, threads), direction = threads;
  fe product = fe_one();
  NO_UNROLL for (u32 step = 0; step < steps; step++) {
    fe inverse = step == 0 ? product : fe_inverse(product);
    product = fe_one();
    // The links of the next iteration, of the one after it, and of the next chain's next step.
    u32 position = step * stride + chain, upcoming_link = links[position];
    u32 following_link = chain_count > 1 ? links[position + direction] : NONE;
    operands prefetched = load_operands(points, upcoming_link, locate_state(states, chain), step);
    u32 upcoming_next = step + 1 < steps ? links[position + stride] : NONE;
    NO_UNROLL for (u32 remaining = chain_count; remaining > 0;
                   remaining--, chain += direction, position += direction) {
      u32 link = upcoming_link, next = link & REFERENCE_LAST ? NONE : upcoming_next;
      GLOBAL quad* state = locate_state(states, chain);
      operands current = PREFETCH ? prefetched : load_operands(points, link, state, step);
      upcoming_link = following_link;
      following_link = remaining > 2 ? links[position + 2 * direction] : NONE;
      if (PREFETCH) {
        prefetched =
            load_operands(points, upcoming_link, locate_state(states, chain + direction), step);
      }
      if (remaining > 1 && step + 1 < steps) upcoming_next = links[position + direction + stride];
      if (link == NONE) continue;
      u32 output_index = next == NONE ? output_indices[position] : 0;
      fe next_x = fe_load(points, 2 * ((next == NONE ? link : next) & REFERENCE_INDEX));
      if (link & REFERENCE_NEGATED) current.point.y = fe_negate(current.point.y);
      affine sum = add_unwinding(current.sum, current.point, current.prefix_product, &inverse);

      if (next == NONE) {
        affine_store(sums, output_index, sum);
        if (step + 1 < steps) fe_store_strided(state + STATE_X, INTERLEAVE, affine_infinity().x);
        continue;
      }
      fe_store_strided(state + STATE_X, INTERLEAVE, sum.x);
      fe_store_strided(state + STATE_Y, INTERLEAVE, sum.y);
      if (is_infinity(sum.x) || is_infinity(next_x)) continue;
      fe_store_strided(state + STATE_PRODUCT, INTERLEAVE, product);
      product = fe_mul(product, slope_denominator(sum, next_x));
    }
    direction = -direction;
    chain += direction;
  }
}
