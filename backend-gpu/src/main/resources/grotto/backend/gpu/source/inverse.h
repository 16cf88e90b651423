// Inversion by division steps (Bernstein and Yang, "Fast constant-time gcd computation and modular
// inversion", with delta starting at 1/2). It costs about as much as twenty products, and mostly
// uses the adder, which products leave idle. It stops early, so its time depends on its input.

#include "field.h"

#define STEP_BITS 30
#define STEP_MASK 0x3fffffff
#define STEP_LIMBS ((MODULUS_BITS + 2 + STEP_BITS - 1) / STEP_BITS)

// Limbs of 30 bits; the last one carries the sign.
typedef struct { i32 w[STEP_LIMBS]; } signed30;

// 2^30 times the matrix that thirty steps apply to (f, g).
typedef struct { i32 u, v, q, r; } transition;

INLINE signed30 signed30_from_limbs(fp a) {
  signed30 r;
  UNROLL for (int i = 0; i < STEP_LIMBS; i++) r.w[i] = limbs_bits(a, i * STEP_BITS, STEP_BITS);
  return r;
}

// The number in two's complement, modulo the word range.
INLINE fp signed30_to_limbs(signed30 a) {
  fp r;
  UNROLL for (int i = 0; i < LIMBS; i++) {
    int limb = 32 * i / STEP_BITS, skip = 32 * i % STEP_BITS;
    r.w[i] = (u32)a.w[limb] >> skip | (u32)a.w[limb + 1] << (STEP_BITS - skip);
  }
  return r;
}

// Thirty steps on the low words of f and g. zeta is -(delta + 1/2).
INLINE transition division_steps(i32* zeta, u32 f, u32 g) {
  u32 u = 1, v = 0, q = 0, r = 1;
  _Pragma("unroll 6") for (int i = 0; i < STEP_BITS; i++) {
    bool odd = g & 1, swap = odd && *zeta < 0;
    u32 old_g = g, old_q = q, old_r = r;
    if (odd) {
      g += swap ? -f : f;
      q += swap ? -u : u;
      r += swap ? -v : v;
    }
    *zeta = (swap ? ~*zeta : *zeta) - 1;
    f = swap ? old_g : f;
    u = (swap ? old_q : u) << 1;
    v = (swap ? old_r : v) << 1;
    g >>= 1;
  }
  transition t = {(i32)u, (i32)v, (i32)q, (i32)r};
  return t;
}

// (a x + b y + m p) / 2^30, which the caller knows to be an integer.
INLINE signed30 signed30_combine(i32 a, signed30 x, i32 b, signed30 y, i32 m, signed30 p) {
  signed30 r;
  i64 sum = 0;
  UNROLL for (int i = 0; i < STEP_LIMBS; i++) {
    sum += (i64)a * x.w[i] + (i64)b * y.w[i] + (i64)m * p.w[i];
    if (i > 0) r.w[i - 1] = (i32)sum & STEP_MASK;
    sum >>= STEP_BITS;
  }
  r.w[STEP_LIMBS - 1] = (i32)sum;
  return r;
}

// (a d + b e) / 2^30 modulo p. Keeps values between -2p and p.
INLINE signed30 signed30_combine_modular(i32 a, signed30 d, i32 b, signed30 e, signed30 p) {
  i32 m = (d.w[STEP_LIMBS - 1] < 0 ? a : 0) + (e.w[STEP_LIMBS - 1] < 0 ? b : 0);
  u32 low = (u32)a * (u32)d.w[0] + (u32)b * (u32)e.w[0];
  m -= (i32)(((u32)m - low * NEGATIVE_INVERSE) & STEP_MASK);
  return signed30_combine(a, d, b, e, m, p);
}

// The inverse in Montgomery form, or zero for zero. The modulus must leave two bits free.
NOINLINE fp call_inverse(argument a) {
  const signed30 p = signed30_from_limbs(fp_modulus());
  signed30 f = p, g = signed30_from_limbs(unpack(a)), d = {{0}},
      e = signed30_from_limbs(fp_radix_squared());
  i32 zeta = -1;
  NO_UNROLL for (;;) {
    i32 any = 0;
    UNROLL for (int i = 0; i < STEP_LIMBS; i++) any |= g.w[i];
    if (any == 0) break;
    transition t = division_steps(&zeta, f.w[0], g.w[0]);
    signed30 next_f = signed30_combine(t.u, f, t.v, g, 0, p);
    g = signed30_combine(t.q, f, t.r, g, 0, p);
    f = next_f;
    signed30 next_d = signed30_combine_modular(t.u, d, t.v, e, p);
    e = signed30_combine_modular(t.q, d, t.r, e, p);
    d = next_d;
  }
  // f is 1 or -1, and d f is the inverse.
  fp r = signed30_to_limbs(d);
  UNROLL for (int i = 0; i < 2; i++) r = fp_add_modulus_if(r, (u32)((i32)r.w[LIMBS - 1] >> 31));
  return f.w[STEP_LIMBS - 1] < 0 ? fp_sub(fp_zero(), r) : r;
}

INLINE fp fp_inverse(fp a) { return call_inverse(pack(a)); }
