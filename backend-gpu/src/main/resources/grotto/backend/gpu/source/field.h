// A prime field. Every function takes and returns values below the modulus p, and products are
// Montgomery's: fp_mul(a, b) is a b / R. The modulus leaves the top bit of its words free.

#include "dialect.h"
#include "call.h"

#define FP_QUADS (LIMBS / 4)

INLINE fp fp_zero() { fp r = {{0}}; return r; }
INLINE fp fp_modulus() { fp r = {MODULUS}; return r; }
INLINE fp fp_one() { fp r = {RADIX}; return r; }
INLINE fp fp_radix_squared() { fp r = {RADIX_SQUARED}; return r; }

// The element whose quads lie `stride` quads apart.
INLINE fp fp_load_strided(GLOBAL const quad* from, u32 stride) {
  fp r;
  UNROLL for (int i = 0; i < FP_QUADS; i++) {
    quad q = from[i * stride];
    r.w[4 * i] = q.x;
    r.w[4 * i + 1] = q.y;
    r.w[4 * i + 2] = q.z;
    r.w[4 * i + 3] = q.w;
  }
  return r;
}

INLINE void fp_store_strided(GLOBAL quad* to, u32 stride, fp a) {
  UNROLL for (int i = 0; i < FP_QUADS; i++) {
    to[i * stride] = make_quad(a.w[4 * i], a.w[4 * i + 1], a.w[4 * i + 2], a.w[4 * i + 3]);
  }
}

INLINE fp fp_load(GLOBAL const quad* array, u64 index) {
  return fp_load_strided(array + index * FP_QUADS, 1);
}

INLINE void fp_store(GLOBAL quad* array, u64 index, fp a) {
  fp_store_strided(array + index * FP_QUADS, 1, a);
}

DEVICE_INLINE bool fp_is_zero(fp a) {
  u32 any = 0;
  UNROLL for (int i = 0; i < LIMBS; i++) any |= a.w[i];
  return any == 0;
}

INLINE fp fp_select(bool condition, fp if_true, fp if_false) {
  UNROLL for (int i = 0; i < LIMBS; i++) if_true.w[i] = condition ? if_true.w[i] : if_false.w[i];
  return if_true;
}

INLINE bool limbs_less(fp a, fp b) {
  u32 borrow;
  limbs_sub(a, b, &borrow);
  return borrow != 0;
}

// Reduces a value below 2p to one below p.
INLINE fp fp_reduce_once(fp a) {
  u32 borrow;
  fp difference = limbs_sub(a, fp_modulus(), &borrow);
  return fp_select(borrow != 0, a, difference);
}

// Adds p to a difference if `borrow` is all ones.
INLINE fp fp_add_modulus_if(fp a, u32 borrow) {
  fp p = fp_modulus();
  UNROLL for (int i = 0; i < LIMBS; i++) p.w[i] &= borrow;
  return limbs_add(a, p);
}

DEVICE_INLINE fp fp_add(fp a, fp b) { return fp_reduce_once(limbs_add(a, b)); }

DEVICE_INLINE fp fp_sub(fp a, fp b) {
  u32 borrow;
  a = limbs_sub(a, b, &borrow);
  return fp_add_modulus_if(a, borrow);
}

// t / R modulo p, for t below p R.
DEVICE_INLINE fp fp_reduce(wide t) { return fp_reduce_once(limbs_add(limbs_reduce(t.low), t.high)); }

// (s - t) / R modulo p, for s and t below p R.
DEVICE_INLINE fp fp_reduce_difference(wide s, wide t) {
  u32 borrow;
  s = wide_sub(s, t, &borrow);
  s.high = fp_add_modulus_if(s.high, borrow);
  return fp_reduce(s);
}

// a k / 2^bits modulo p, for k up to 2^bits and `bits` up to 30: a partial step of Montgomery's
// reduction.
DEVICE_INLINE fp fp_mul_fraction(fp a, u32 k, u32 bits) {
  const fp p = fp_modulus();
  u32 m = a.w[0] * k * NEGATIVE_INVERSE & ((1u << bits) - 1);
  u64 sum = (u64)m * p.w[0] + (u64)k * a.w[0];
  UNROLL for (int i = 1; i < LIMBS; i++) {
    u32 low = (u32)sum;
    sum = (sum >> 32) + (u64)m * p.w[i] + (u64)k * a.w[i];
    a.w[i - 1] = (u32)((sum << 32 | low) >> bits);
  }
  a.w[LIMBS - 1] = (u32)(sum >> bits);
  return fp_reduce_once(a);
}

MULTIPLY_FUNCTION fp call_mul(argument a, argument b) { return limbs_mul_reduce(unpack(a), unpack(b)); }
MULTIPLY_FUNCTION fp call_sqr(argument a) { return fp_reduce(limbs_sqr(unpack(a))); }

MULTIPLY_FUNCTION fp call_mul_sub(argument a, argument b, argument c, argument d) {
  return fp_reduce_difference(limbs_mul(unpack(a), unpack(b)), limbs_mul(unpack(c), unpack(d)));
}

// A product below 2p, valid only as a factor of another product. If p is below R / 4, as the
// coordinate fields' moduli are, every multiplication accepts such factors.
INLINE fp fp_mul_unreduced(fp a, fp b) { return call_mul(pack(a), pack(b)); }

DEVICE_INLINE fp fp_mul(fp a, fp b) { return fp_reduce_once(fp_mul_unreduced(a, b)); }
INLINE fp fp_sqr(fp a) { return call_sqr(pack(a)); }

// a b - c d, with one reduction.
INLINE fp fp_mul_sub(fp a, fp b, fp c, fp d) {
  return call_mul_sub(pack(a), pack(b), pack(c), pack(d));
}

INLINE fp fp_to_montgomery(fp a) { return fp_mul(a, fp_radix_squared()); }
DEVICE_INLINE fp fp_from_montgomery(fp a) { return fp_reduce_once(limbs_reduce(a)); }

// The `count` bits, at most 31, from bit `start` up; zeros beyond the last word.
INLINE u32 limbs_bits(fp a, u32 start, u32 count) {
  u32 word = start / 32, low = 0, high = 0;
  UNROLL for (u32 i = 0; i < LIMBS; i++) {
    low = i == word ? a.w[i] : low;
    high = i == word + 1 ? a.w[i] : high;
  }
  return (u32)((((u64)high << 32) | low) >> (start % 32)) & ((1u << count) - 1);
}

// A scalar's signed digit in the window of `width` bits at `start` (Booth's recoding). Its
// magnitude is at most 2^(width-1). The digits add up to the scalar if the top window's top bit is
// 0.
INLINE i32 signed_digit(fp scalar, u32 start, u32 width) {
  u32 bits = start == 0 ? limbs_bits(scalar, 0, width) << 1
                        : limbs_bits(scalar, start - 1, width + 1);
  return (i32)((bits + 1) >> 1) - (i32)((bits >> width) << width);
}
