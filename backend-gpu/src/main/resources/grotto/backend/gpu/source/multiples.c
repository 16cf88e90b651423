// Multiples of known points: the copies of a table of bases, and fixed-base multiplication.

#include "point.h"
#include "scalars.h"

// The 256 bits of a scalar, whichever field the coordinates are in.
#define SCALAR_WORDS 8

// Fills copies 1 and up of `count` points, each 2^shift times the one before, from point `first` on.
KERNEL shift_copies(GLOBAL quad* points, u32 first, u32 count, u32 copies, u32 shift) {
  u32 i = first + thread_index();
  if (i >= count) return;
  affine point = affine_load(points, i);
  NO_UNROLL for (u32 copy = 1; copy < copies; copy++) {
    xyzz multiple = xyzz_add_affine(xyzz_infinity(), point);
    NO_UNROLL for (u32 bit = 0; bit < shift; bit++) multiple = xyzz_double(multiple);
    point = xyzz_to_affine(multiple);
    affine_store(points, (u64)copy * count + i, point);
  }
}

// For each window's base, its multiples from 1 to 2^(width-1).
KERNEL tabulate_windows(GLOBAL const quad* window_bases, u32 windows, u32 width, GLOBAL quad* table) {
  u32 i = thread_index(), window = i >> (width - 1), factor = i - (window << (width - 1)) + 1;
  if (window >= windows) return;
  xyzz multiple = xyzz_infinity();
  NO_UNROLL for (u32 bit = width; bit-- > 0;) {
    multiple = xyzz_double(multiple);
    if (factor >> bit & 1) multiple = xyzz_add_affine(multiple, affine_load(window_bases, window));
  }
  affine_store(table, i, xyzz_to_affine(multiple));
}

KERNEL multiply_fixed(GLOBAL const quad* table, u32 windows, u32 width, SCALAR_ARRAY(scalars),
                      u32 first, u32 count, GLOBAL quad* out) {
  u32 i = thread_index();
  if (i >= count) return;
  fp scalar = fp_zero();
  JOIN_PARTS(scalars);
  GLOBAL const u32* words = (GLOBAL const u32*)locate_scalar(scalars, first + i);
  UNROLL for (u32 j = 0; j < SCALAR_WORDS; j++) scalar.w[j] = words[j];
  xyzz sum = xyzz_infinity();
  NO_UNROLL for (u32 window = 0; window < windows; window++) {
    i32 digit = signed_digit(scalar, window * width, width);
    if (digit == 0) continue;
    affine point = affine_load(table, (window << (width - 1)) + (u32)abs(digit) - 1);
    if (digit < 0) point.y = fe_negate(point.y);
    sum = xyzz_add_affine(sum, point);
  }
  affine_store(out, i, xyzz_to_affine(sum));
}
