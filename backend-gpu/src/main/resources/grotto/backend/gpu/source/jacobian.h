// Jacobian points, whose doubling is cheaper than that of XYZZ points.

#include "point.h"

// The point (x / z^2, y / z^3). Infinity has z = 0.
typedef struct { fe x, y, z; } jacobian;

INLINE jacobian jacobian_infinity() {
  jacobian r = {fe_zero(), fe_zero(), fe_zero()};
  return r;
}

INLINE void jacobian_store(GLOBAL quad* array, u64 index, jacobian p) {
  fe_store(array, 3 * index, p.x);
  fe_store(array, 3 * index + 1, p.y);
  fe_store(array, 3 * index + 2, p.z);
}

DEVICE_INLINE fe fe_halve(fe a) {
  FOR_PARTS(part) {
    fp even = fp_add_modulus_if(FE_PART(a, part), 0u - (FE_PART(a, part).w[0] & 1));
    UNROLL for (int i = 0; i < LIMBS - 1; i++) even.w[i] = even.w[i] >> 1 | even.w[i + 1] << 31;
    even.w[LIMBS - 1] >>= 1;
    FE_PART(a, part) = even;
  }
  return a;
}

// a b - c^2.
#if DEGREE == 1
MULTIPLY_FUNCTION fp call_mul_sub_sqr(argument a, argument b, argument c) {
  return fp_reduce_difference(limbs_mul(unpack(a), unpack(b)), limbs_sqr(unpack(c)));
}

INLINE fe fe_mul_sub_sqr(fe a, fe b, fe c) { return call_mul_sub_sqr(pack(a), pack(b), pack(c)); }
#else
INLINE fe fe_mul_sub_sqr(fe a, fe b, fe c) { return fe_sub(fe_mul(a, b), fe_sqr(c)); }
#endif

// The tangent formula with the result scaled by 1/2, which removes the factors 2, 4 and 8.
DEVICE_INLINE jacobian jacobian_double(jacobian a) {
  a.z = fe_mul(a.y, a.z);
  fe yy = fe_sqr(a.y), slope = fe_sqr(a.x), xyy = fe_mul(a.x, yy);
  slope = fe_add(slope, fe_halve(slope));
  a.x = fe_sub(fe_sqr(slope), fe_double(xyy));
  a.y = fe_mul_sub_sqr(slope, fe_sub(xyy, a.x), yy);
  return a;
}

// Sets *a to *a + b (madd-2004-hmv of the Explicit-Formulas Database). If the points are equal it
// leaves *a unchanged and returns true: the caller doubles, so that loops hold one copy of that code.
DEVICE_INLINE bool jacobian_add_unless_equal(jacobian* a, affine b) {
  if (is_infinity(b.x)) return false;
  if (fe_is_zero(a->z)) {
    jacobian r = {b.x, b.y, fe_one()};
    *a = r;
    return false;
  }
  fe zz = fe_sqr(a->z), dx = fe_sub(fe_mul(b.x, zz), a->x);
  fe dy = fe_sub(fe_mul(b.y, fe_mul_unreduced(zz, a->z)), a->y);
  if (fe_is_zero(dx) && fe_is_zero(dy)) return true;
  // For opposite points dx is zero, and so is the new z.
  a->z = fe_mul(a->z, dx);
  fe square = fe_sqr(dx), cube = fe_mul(dx, square), q = fe_mul(a->x, square);
  a->x = fe_sub(fe_sub(fe_sqr(dy), cube), fe_double(q));
  a->y = fe_mul_sub(dy, fe_sub(q, a->x), a->y, cube);
  return false;
}
