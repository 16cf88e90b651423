// Element-wise operations with affine results. Thread t processes items t, t + threads, ... and
// shares one inversion among them (Montgomery's trick), keeping the prefix products in `products`.

#include "point.h"

// Selects points of an array; see PointView.
typedef struct { u32 first, run_bits, gap_bits, x_offset, y_offset, negated; } view;

// The index of the item's x among the array's coordinates, before the offsets are added.
INLINE u64 locate_item(view v, u32 item) {
  u32 index = v.first + item, run = index >> v.run_bits;
  return 2 * (((u64)run << (v.run_bits + v.gap_bits)) + (index - (run << v.run_bits)));
}

INLINE affine view_load(GLOBAL const quad* array, view v, u32 item) {
  u64 index = locate_item(v, item);
  affine r = {fe_load(array, index + v.x_offset), fe_load(array, index + v.y_offset)};
  if (v.negated) r.y = fe_negate(r.y);
  return r;
}

INLINE void view_store(GLOBAL quad* array, view v, u32 item, affine p) {
  u64 index = locate_item(v, item);
  fe_store(array, index + v.x_offset, p.x);
  fe_store(array, index + v.y_offset, p.y);
}

// Copies item indices[i], or item i if `indices` is null, to out[out_first + i].
KERNEL gather_points(GLOBAL const quad* points, view source, GLOBAL const u32* indices, u32 count,
                     GLOBAL quad* out, u32 out_first) {
  u32 i = thread_index();
  if (i >= count) return;
  affine_store(out, out_first + i, view_load(points, source, indices ? indices[i] : i));
}

// Writes beta x and beta^2 x of `count` points from `first` to the `count` points after them.
KERNEL rotate_points(GLOBAL quad* points, u32 first, u32 count, fp beta) {
  if (thread_index() >= count) return;
  u32 index = first + thread_index();
  fe x = fe_load(points, 2 * index), once = x, twice = x;
  if (!is_infinity(x)) {
    FOR_PARTS(i) FE_PART(once, i) = fp_mul(FE_PART(x, i), beta);
    twice = fe_negate(fe_add(x, once));
  }
  fe_store(points, 2 * (index + count), once);
  fe_store(points, 2 * (index + count) + 1, twice);
}

// The denominator of the slopes of a + b and a - b. It is never zero.
DEVICE_INLINE fe compute_denominator(affine a, affine b) {
  if (is_infinity(a.x) || is_infinity(b.x)) return fe_one();
  fe dx = fe_sub(b.x, a.x);
  return fe_is_zero(dx) ? fe_double(a.y) : dx;
}

DEVICE_INLINE affine add_with_reciprocal(affine a, affine b, fe reciprocal) {
  if (is_infinity(a.x)) return b;
  if (is_infinity(b.x)) return a;
  fe dy = fe_sub(b.y, a.y);
  if (fe_is_zero(fe_sub(b.x, a.x))) {
    if (!fe_is_zero(dy)) return affine_infinity();
    dy = tangent_numerator(a.x);
  }
  fe slope = fe_mul_unreduced(dy, reciprocal), x = fe_sub(fe_sqr(slope), fe_add(a.x, b.x));
  affine r = {x, fe_sub(fe_mul(slope, fe_sub(a.x, x)), a.y)};
  return r;
}

// Stores a + b in `sums`, and a - b in `differences` if `output_count` is 2. Both are views of `out`,
// and may be the views of the operands.
KERNEL add_points(GLOBAL const quad* a_points, view a_view, GLOBAL const quad* b_points, view b_view,
                  GLOBAL quad* out, view sums, view differences, u32 output_count, u32 count,
                  u32 threads, GLOBAL quad* products) {
  u32 item = thread_index();
  if (item >= threads) return;
  fe product = fe_one();
  NO_UNROLL for (; item < count; item += threads) {
    affine a = view_load(a_points, a_view, item), b = view_load(b_points, b_view, item);
    fe_store(products, item, product);
    product = fe_mul(product, compute_denominator(a, b));
  }
  fe inverse = fe_inverse(product);
  NO_UNROLL while (item >= threads) {
    item -= threads;
    affine a = view_load(a_points, a_view, item), b = view_load(b_points, b_view, item);
    fe reciprocal = fe_mul_unreduced(inverse, fe_load(products, item));
    inverse = fe_mul_unreduced(inverse, compute_denominator(a, b));
    NO_UNROLL for (u32 output = 0; output < output_count; output++) {
      affine sum = add_with_reciprocal(a, b, reciprocal);
      if (output == 0) view_store(out, sums, item, sum);
      else view_store(out, differences, item, sum);
      b.y = fe_negate(b.y);
    }
  }
}

// Converts Jacobian points, as jacobian.h stores them, to affine ones from out[out_first].
KERNEL normalize_points(GLOBAL const quad* jacobians, GLOBAL quad* out, u32 out_first, u32 count,
                        u32 threads, GLOBAL quad* products) {
  u32 item = thread_index();
  if (item >= threads) return;
  fe product = fe_one();
  NO_UNROLL for (; item < count; item += threads) {
    fe z = fe_load(jacobians, 3 * item + 2);
    fe_store(products, item, product);
    if (!fe_is_zero(z)) product = fe_mul(product, z);
  }
  fe inverse = fe_inverse(product);
  NO_UNROLL while (item >= threads) {
    item -= threads;
    fe z = fe_load(jacobians, 3 * item + 2);
    affine point = affine_infinity();
    if (!fe_is_zero(z)) {
      fe reciprocal = fe_mul(inverse, fe_load(products, item)), square = fe_sqr(reciprocal);
      inverse = fe_mul_unreduced(inverse, z);
      point.x = fe_mul(fe_load(jacobians, 3 * item), square);
      point.y = fe_mul(fe_load(jacobians, 3 * item + 1), fe_mul_unreduced(square, reciprocal));
    }
    affine_store(out, out_first + item, point);
  }
}
