// The field of a group's coordinates, `fe`: the prime field itself, or for DEGREE 2 its extension
// by u with u^2 = -1.

#include "inverse.h"

#define FE_QUADS (DEGREE * FP_QUADS)

#if DEGREE == 1

typedef fp fe;

#define FE_PART(a, i) (a)
#define fe_mul fp_mul
#define fe_mul_unreduced fp_mul_unreduced
#define fe_sqr fp_sqr
#define fe_mul_sub fp_mul_sub
#define fe_inverse fp_inverse

#else

typedef struct { fp c[2]; } fe;

#define FE_PART(a, i) (a).c[i]
#define fe_mul_unreduced fe_mul

// Karatsuba's three products, and two reductions. Sums below 2p need no reduction.
MULTIPLY_FUNCTION fe call_fe_mul(argument a0, argument a1, argument b0, argument b1) {
  u32 unused_borrow;
  wide real = limbs_mul(unpack(a0), unpack(b0)), imaginary = limbs_mul(unpack(a1), unpack(b1));
  wide mixed = limbs_mul(limbs_add(unpack(a0), unpack(a1)), limbs_add(unpack(b0), unpack(b1)));
  fe r;
  r.c[1] = fp_reduce(wide_sub(wide_sub(mixed, real, &unused_borrow), imaginary, &unused_borrow));
  r.c[0] = fp_reduce_difference(real, imaginary);
  return r;
}

MULTIPLY_FUNCTION fe call_fe_sqr(argument a0, argument a1) {
  fp real = unpack(a0), imaginary = unpack(a1);
  fe r;
  r.c[0] = fp_reduce_once(limbs_mul_reduce(limbs_add(real, imaginary), fp_sub(real, imaginary)));
  r.c[1] = fp_reduce_once(limbs_mul_reduce(limbs_add(real, real), imaginary));
  return r;
}

INLINE fe fe_mul(fe a, fe b) {
  return call_fe_mul(pack(a.c[0]), pack(a.c[1]), pack(b.c[0]), pack(b.c[1]));
}

INLINE fe fe_sqr(fe a) { return call_fe_sqr(pack(a.c[0]), pack(a.c[1])); }

INLINE fe fe_inverse(fe a) {
  fp scale = fp_inverse(fp_add(fp_sqr(a.c[0]), fp_sqr(a.c[1])));
  a.c[0] = fp_mul(a.c[0], scale);
  a.c[1] = fp_sub(fp_zero(), fp_mul(a.c[1], scale));
  return a;
}

#endif

#define FOR_PARTS(i) _Pragma("unroll") for (int i = 0; i < DEGREE; i++)

INLINE fe fe_zero() {
  fe r;
  FOR_PARTS(i) FE_PART(r, i) = fp_zero();
  return r;
}

INLINE fe fe_one() {
  fe r = fe_zero();
  FE_PART(r, 0) = fp_one();
  return r;
}

INLINE bool fe_is_zero(fe a) {
  bool zero = true;
  FOR_PARTS(i) zero &= fp_is_zero(FE_PART(a, i));
  return zero;
}

INLINE fe fe_add(fe a, fe b) {
  FOR_PARTS(i) FE_PART(a, i) = fp_add(FE_PART(a, i), FE_PART(b, i));
  return a;
}

INLINE fe fe_sub(fe a, fe b) {
  FOR_PARTS(i) FE_PART(a, i) = fp_sub(FE_PART(a, i), FE_PART(b, i));
  return a;
}

INLINE fe fe_negate(fe a) { return fe_sub(fe_zero(), a); }
INLINE fe fe_double(fe a) { return fe_add(a, a); }
INLINE fe fe_triple(fe a) { return fe_add(fe_double(a), a); }

INLINE fe fe_to_montgomery(fe a) {
  FOR_PARTS(i) FE_PART(a, i) = fp_to_montgomery(FE_PART(a, i));
  return a;
}

INLINE fe fe_from_montgomery(fe a) {
  FOR_PARTS(i) FE_PART(a, i) = fp_from_montgomery(FE_PART(a, i));
  return a;
}

#if DEGREE == 2
INLINE fe fe_mul_sub(fe a, fe b, fe c, fe d) { return fe_sub(fe_mul(a, b), fe_mul(c, d)); }
#endif

INLINE fe fe_load_strided(GLOBAL const quad* from, u32 stride) {
  fe r;
  FOR_PARTS(i) FE_PART(r, i) = fp_load_strided(from + i * FP_QUADS * stride, stride);
  return r;
}

INLINE void fe_store_strided(GLOBAL quad* to, u32 stride, fe a) {
  FOR_PARTS(i) fp_store_strided(to + i * FP_QUADS * stride, stride, FE_PART(a, i));
}

DEVICE_INLINE fe fe_load(GLOBAL const quad* array, u64 index) {
  return fe_load_strided(array + index * FE_QUADS, 1);
}

DEVICE_INLINE void fe_store(GLOBAL quad* array, u64 index, fe a) {
  fe_store_strided(array + index * FE_QUADS, 1, a);
}
