// Plain integer arithmetic on LIMBS words. With PTX, the host generates these functions as
// carry chains; what follows is their portable form.

typedef struct { u32 w[LIMBS]; } fp;
typedef struct { fp low, high; } wide;

#ifdef PTX
#include "carry_chains.h"
#else

// a + b, modulo the word range.
INLINE fp limbs_add(fp a, fp b) {
  u64 sum = 0;
  UNROLL for (int i = 0; i < LIMBS; i++) {
    sum = (sum >> 32) + a.w[i] + b.w[i];
    a.w[i] = (u32)sum;
  }
  return a;
}

// a - b. Sets every bit of *borrow if that is negative, and none otherwise.
INLINE fp limbs_sub(fp a, fp b, u32* borrow) {
  i64 difference = 0;
  UNROLL for (int i = 0; i < LIMBS; i++) {
    difference = (difference >> 32) + a.w[i] - b.w[i];
    a.w[i] = (u32)difference;
  }
  *borrow = (u32)(difference >> 32);
  return a;
}

DEVICE_INLINE wide limbs_mul(fp a, fp b) {
  wide r = {{{0}}, {{0}}};
  UNROLL for (int j = 0; j < LIMBS; j++) {
    u64 sum = (u64)a.w[0] * b.w[j] + r.high.w[0];
    r.low.w[j] = (u32)sum;
    _Pragma("unroll") for (int i = 1; i < LIMBS; i++) {
      sum = (sum >> 32) + (u64)a.w[i] * b.w[j] + r.high.w[i];
      r.high.w[i - 1] = (u32)sum;
    }
    r.high.w[LIMBS - 1] = (u32)(sum >> 32);
  }
  return r;
}

INLINE wide limbs_sqr(fp a) { return limbs_mul(a, a); }

// t / R modulo p, at most p. R is 2^(32 LIMBS).
DEVICE_INLINE fp limbs_reduce(fp t) {
  const fp p = {MODULUS};
  UNROLL for (int j = 0; j < LIMBS; j++) {
    u32 m = t.w[0] * NEGATIVE_INVERSE;
    u64 sum = (u64)m * p.w[0] + t.w[0];
    _Pragma("unroll") for (int i = 1; i < LIMBS; i++) {
      sum = (sum >> 32) + (u64)m * p.w[i] + t.w[i];
      t.w[i - 1] = (u32)sum;
    }
    t.w[LIMBS - 1] = (u32)(sum >> 32);
  }
  return t;
}

// a b / R modulo p, below p + a b / R + 2^33. The sum a + p must not exceed R - 2^34.
DEVICE_INLINE fp limbs_mul_reduce(fp a, fp b) {
  wide t = limbs_mul(a, b);
  return limbs_add(limbs_reduce(t.low), t.high);
}

// a - b on double-length numbers, with *borrow as in limbs_sub.
DEVICE_INLINE wide wide_sub(wide a, wide b, u32* borrow) {
  u32 low_borrow, high_borrow;
  fp carried = {{0}};
  a.low = limbs_sub(a.low, b.low, &low_borrow);
  carried.w[0] = low_borrow & 1;
  a.high = limbs_sub(limbs_sub(a.high, b.high, &high_borrow), carried, borrow);
  *borrow |= high_borrow;
  return a;
}

#endif
