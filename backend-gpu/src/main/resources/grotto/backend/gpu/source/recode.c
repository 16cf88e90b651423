// Computes the scalars of point multiplications and recodes them into digit strings.
//
// A scalar is decomposed as a + b lambda (Gallant, Lambert and Vanstone). Since lambda is a cube root
// of unity, that is an Eisenstein integer of half the length, whose digits are residues modulo 8.

#include "powers.h"
#include "signed_digits.h"

// `constants` holds two rounding factors, two lattice vectors, and then one word per residue.
#define LATTICE_ELEMENTS 6

// The five scalars of the radix-4 butterflies of each block from `first_block`, in canonical form:
// w, w^3, i w, -i w^3 and w^2, where w is `root` to the power of the block's reversed bits.
KERNEL compute_twiddles(fp root, fp fourth_root, u32 block_bits, u32 first_block, u32 block_count,
                        GLOBAL quad* scalars) {
  u32 block = thread_index();
  if (block >= block_count) return;
  fp twiddle = fp_one(), square = root;
  NO_UNROLL for (u32 e = reverse_bits(first_block + block, block_bits); e != 0; e >>= 1) {
    if (e & 1) twiddle = fp_mul(twiddle, square);
    square = fp_sqr(square);
  }
  fp first = fp_from_montgomery(twiddle), second = fp_mul(first, twiddle);
  fp third = fp_mul(second, twiddle);
  fp_store(scalars, block, first);
  fp_store(scalars, block_count + block, third);
  fp_store(scalars, 2 * block_count + block, fp_mul(first, fourth_root));
  fp_store(scalars, 3 * block_count + block, fp_sub(fp_zero(), fp_mul(third, fourth_root)));
  fp_store(scalars, 4 * block_count + block, second);
}

// The integers below are in two's complement.
INLINE fp sign_extend(i32 value) {
  fp r;
  UNROLL for (int i = 0; i < LIMBS; i++) r.w[i] = i == 0 ? value : value >> 31;
  return r;
}

INLINE fp subtract_wrapping(fp a, fp b) {
  u32 unused_borrow;
  return limbs_sub(a, b, &unused_borrow);
}

INLINE fp halve_signed(fp a) {
  UNROLL for (int i = 0; i < LIMBS - 1; i++) a.w[i] = a.w[i] >> 1 | a.w[i + 1] << 31;
  a.w[LIMBS - 1] = (u32)((i32)a.w[LIMBS - 1] >> 1);
  return a;
}

// With `sliding` windows, a digit starts at every odd value: that gives the fewest additions, but
// suits only threads that share their scalar. Otherwise digits are at multiples of WINDOW_BITS.
// Raises *entry_count to the number of table entries that the digits use.
KERNEL recode_scalars(GLOBAL const quad* scalars, u32 count, GLOBAL const quad* constants,
                      u32 sliding, GLOBAL u8* digits, GLOBAL u32* entry_count) {
  u32 index = thread_index();
  if (index >= count) return;
  fp scalar = fp_load(scalars, index), a = scalar, b = fp_zero();
  NO_UNROLL for (u32 v = 0; v < 2; v++) {
    wide scaled = limbs_mul(scalar, fp_load(constants, v));
    fp multiple = limbs_add(scaled.high, sign_extend(scaled.low.w[LIMBS - 1] >> 31));
    a = subtract_wrapping(a, limbs_mul(multiple, fp_load(constants, 2 + 2 * v)).low);
    b = subtract_wrapping(b, limbs_mul(multiple, fp_load(constants, 3 + 2 * v)).low);
  }
  GLOBAL const u32* residues = (GLOBAL const u32*)(constants + LATTICE_ELEMENTS * FP_QUADS);
  u32 length = 0, entries = 0;
  NO_UNROLL for (u32 position = 0; position < MAX_DIGITS; position++) {
    bool starts_window = sliding ? (a.w[0] | b.w[0]) & 1 : position % WINDOW_BITS == 0;
    // The digit, and then the two coefficients of its value, one byte each.
    u32 word = starts_window ? residues[(a.w[0] & 7) << WINDOW_BITS | (b.w[0] & 7)] : 0;
    digits[(u64)position * count + index] = (u8)word;
    if (word != 0) {
      length = position + 1;
      entries = max(entries, digit_entry(word & 0xff) + 1);
    }
    a = halve_signed(subtract_wrapping(a, sign_extend((i32)(word << 16) >> 24)));
    b = halve_signed(subtract_wrapping(b, sign_extend((i32)(word << 8) >> 24)));
  }
  digits[(u64)MAX_DIGITS * count + index] = (u8)length;
  fetch_and_max(entry_count, entries);
}
