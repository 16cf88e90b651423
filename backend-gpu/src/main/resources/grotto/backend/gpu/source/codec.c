// Converts, in place, between the two layouts of key files and the layout that kernels use.

#include "point.h"

// In the top word of a big-endian x.
#define INFINITY_FLAG 0x40000000u

INLINE u32 swap_bytes(u32 w) { return w << 24 | (w & 0xff00) << 8 | (w >> 8 & 0xff00) | w >> 24; }

// Reversing a whole coordinate reverses both the byte order and the order of its coefficients.
DEVICE_INLINE fe reverse_bytes(fe a) {
  fe r;
  FOR_PARTS(i) {
    UNROLL for (int j = 0; j < LIMBS; j++) {
      FE_PART(r, i).w[j] = swap_bytes(FE_PART(a, DEGREE - 1 - i).w[LIMBS - 1 - j]);
    }
  }
  return r;
}

INLINE bool is_canonical(fe a) {
  bool canonical = true;
  FOR_PARTS(i) canonical &= limbs_less(FE_PART(a, i), fp_modulus());
  return canonical;
}

// Raises *invalid to the complement of the index of any point that is not a canonical point of
// y^2 = x^3 + b.
KERNEL decode_points(GLOBAL quad* points, u32 first, u32 end, u32 big_endian, fe b,
                     GLOBAL u32* invalid) {
  u32 i = first + thread_index();
  if (i >= end) return;
  affine p = affine_load(points, i);
  if (big_endian) {
    p.x = reverse_bytes(p.x);
    p.y = reverse_bytes(p.y);
  }
  fe unflagged = p.x;
  FE_PART(unflagged, DEGREE - 1).w[LIMBS - 1] ^= big_endian ? INFINITY_FLAG : 0;
  if (fe_is_zero(unflagged) && fe_is_zero(p.y)) {
    p = affine_infinity();
  } else {
    bool canonical = is_canonical(p.x) && is_canonical(p.y);
    if (big_endian) {
      p.x = fe_to_montgomery(p.x);
      p.y = fe_to_montgomery(p.y);
    }
    fe residual = fe_sub(fe_sqr(p.y), fe_add(fe_mul(fe_sqr(p.x), p.x), b));
    if (!canonical || !fe_is_zero(residual)) fetch_and_max(invalid, ~i);
  }
  affine_store(points, i, p);
}

KERNEL encode_points(GLOBAL quad* points, u32 first, u32 end, u32 big_endian) {
  u32 i = first + thread_index();
  if (i >= end) return;
  affine p = affine_load(points, i);
  if (is_infinity(p.x)) {
    p.x = p.y = fe_zero();
    FE_PART(p.x, 0).w[0] = big_endian ? swap_bytes(INFINITY_FLAG) : 0;
  } else if (big_endian) {
    p.x = reverse_bytes(fe_from_montgomery(p.x));
    p.y = reverse_bytes(fe_from_montgomery(p.y));
  }
  affine_store(points, i, p);
}
