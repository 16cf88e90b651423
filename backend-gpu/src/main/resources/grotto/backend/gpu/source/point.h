// Points of y^2 = x^3 + b, with coordinates in Montgomery form. The curves have odd order, so no
// point has y = 0. The XYZZ formulas are madd-2008-s and dbl-2008-s-1 of the
// Explicit-Formulas Database.

#include "coordinate.h"

// Infinity is encoded in x alone, as a top word that no field element has.
typedef struct { fe x, y; } affine;

// The point (x / zz, y / zzz), where zz^3 = zzz^2. Infinity has zz = 0, as zeroed memory does.
typedef struct { fe x, y, zz, zzz; } xyzz;

INLINE bool is_infinity(fe x) { return FE_PART(x, 0).w[LIMBS - 1] == NONE; }

INLINE affine affine_infinity() {
  affine r = {fe_zero(), fe_zero()};
  FE_PART(r.x, 0).w[LIMBS - 1] = NONE;
  return r;
}

INLINE affine affine_load(GLOBAL const quad* array, u64 index) {
  affine r = {fe_load(array, 2 * index), fe_load(array, 2 * index + 1)};
  return r;
}

INLINE void affine_store(GLOBAL quad* array, u64 index, affine p) {
  fe_store(array, 2 * index, p.x);
  fe_store(array, 2 * index + 1, p.y);
}

INLINE xyzz xyzz_infinity() {
  xyzz r = {fe_zero(), fe_zero(), fe_zero(), fe_zero()};
  return r;
}

INLINE xyzz xyzz_load(GLOBAL const quad* array, u64 index) {
  xyzz r = {fe_load(array, 4 * index), fe_load(array, 4 * index + 1),
            fe_load(array, 4 * index + 2), fe_load(array, 4 * index + 3)};
  return r;
}

INLINE void xyzz_store(GLOBAL quad* array, u64 index, xyzz p) {
  fe_store(array, 4 * index, p.x);
  fe_store(array, 4 * index + 1, p.y);
  fe_store(array, 4 * index + 2, p.zz);
  fe_store(array, 4 * index + 3, p.zzz);
}

// Doublings are rare, so this is kept out of line in loops that inline their products.
#if INLINE_PRODUCTS
NOINLINE
#else
DEVICE_INLINE
#endif
fe tangent_numerator(fe x) { return fe_triple(fe_sqr(x)); }

// The sum of `a` and the point (a.x + dx, a.y + dy) over the same denominators. Doubling is the same
// formula with the tangent's slope, and one term fewer.
INLINE xyzz xyzz_add_difference(xyzz a, fe dx, fe dy) {
  bool doubles = fe_is_zero(dx);
  if (doubles) {
    // A zero dx leaves zz zero, as opposite points should.
    if (fe_is_zero(dy)) dx = fe_double(a.y);
    dy = tangent_numerator(a.x);
  }
  fe square = fe_sqr(dx), cube = fe_mul(dx, square);
  a.zz = fe_mul(a.zz, square);
  a.zzz = fe_mul(a.zzz, cube);
  fe q = fe_mul(a.x, square);
  a.x = fe_sub(fe_sqr(dy), fe_double(q));
  if (!doubles) a.x = fe_sub(a.x, cube);
  a.y = fe_mul_sub(dy, fe_sub(q, a.x), a.y, cube);
  return a;
}

DEVICE_INLINE xyzz xyzz_double(xyzz a) { return xyzz_add_difference(a, fe_zero(), fe_zero()); }

DEVICE_INLINE xyzz xyzz_add_affine(xyzz a, affine b) {
  if (is_infinity(b.x)) return a;
  if (fe_is_zero(a.zz)) {
    xyzz r = {b.x, b.y, fe_one(), fe_one()};
    return r;
  }
  return xyzz_add_difference(a, fe_sub(fe_mul(b.x, a.zz), a.x), fe_sub(fe_mul(b.y, a.zzz), a.y));
}

DEVICE_INLINE affine xyzz_to_affine(xyzz p) {
  if (fe_is_zero(p.zz)) return affine_infinity();
  fe inverse = fe_inverse(p.zzz);
  affine r = {fe_mul(p.x, fe_sqr(fe_mul(inverse, p.zz))), fe_mul(p.y, inverse)};
  return r;
}
