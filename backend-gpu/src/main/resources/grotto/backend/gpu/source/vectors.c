// Element-wise operations. Vectors hold canonical scalars; factors are in Montgomery form.

#include "powers.h"
#include "scalars.h"

// Tabulates first * ratio^e(i), where e(i) is i, or i's `reversed` low bits in reverse.
KERNEL tabulate_powers(GLOBAL quad* table, u32 count, u32 low_bits, u32 reversed, fp first, fp ratio) {
  u32 i = thread_index(), lows = 1u << low_bits;
  if (i >= count) return;
  u32 index = i < lows ? i : (i - lows) << low_bits;
  // PoCL 3.1 shares a structure argument among threads, so it is copied before it is changed.
  fp power = i < lows ? first : fp_one(), square = ratio;
  NO_UNROLL for (u32 e = reversed ? reverse_bits(index, reversed) : index; e != 0; e >>= 1) {
    if (e & 1) power = fp_mul(power, square);
    square = fp_sqr(square);
  }
  fp_store(table, i, power);
}

// Sets each element to its power.
KERNEL fill_powers(SCALAR_ARRAY(data), u32 count, GLOBAL const quad* table, u32 low_bits) {
  JOIN_PARTS(data);
  u32 i = thread_index();
  if (i < count) store_scalar(data, i, compute_power(table, low_bits, i));
}

KERNEL multiply(SCALAR_ARRAY(out), SCALAR_ARRAY(a), SCALAR_ARRAY(b), u32 count) {
  JOIN_PARTS(out);
  JOIN_PARTS(a);
  JOIN_PARTS(b);
  u32 i = thread_index();
  if (i >= count) return;
  store_scalar(out, i, fp_mul(fp_to_montgomery(load_scalar(a, i)), load_scalar(b, i)));
}

// x a - y b.
KERNEL combine(SCALAR_ARRAY(out), SCALAR_ARRAY(a), SCALAR_ARRAY(b), u32 count, fp x, fp y) {
  JOIN_PARTS(out);
  JOIN_PARTS(a);
  JOIN_PARTS(b);
  u32 i = thread_index();
  if (i < count) store_scalar(out, i, fp_mul_sub(x, load_scalar(a, i), y, load_scalar(b, i)));
}
