// Converts canonical scalars to entries.
//
// A scalar is split into `copies` rows of `shift` bits; row f multiplies copy f of the bases, which
// is 2^(f shift) times the first. Each row is split into the same windows, `narrow_bits` wide
// except for the first `wide_windows`, which have one bit more. The windows with the same index in
// every row share a bucket set, and the digit d goes to bucket |d| - 1 of that set.

#include "field.h"
#include "entries.h"
#include "scalars.h"

// Lists the entries of `sets` sets, from `first_set` on, in order of set. Term i is the i-th scalar
// and base after the first ones; or, if there are lists, the scalar and the base that they index.
KERNEL list_digits(SCALAR_ARRAY(scalars), GLOBAL const u32* scalar_list,
                   GLOBAL const u32* base_list, u32 first_scalar, u32 first_base, u32 count,
                   u32 copies, u32 copy_length, u32 shift, u32 narrow_bits, u32 wide_windows,
                   u32 first_set, u32 sets, u32 bucket_bits, GLOBAL u32* keys,
                   GLOBAL u32* references) {
  u32 i = thread_index();
  if (i >= count) return;
  JOIN_PARTS(scalars);
  fp scalar = load_scalar(scalars, scalar_list ? scalar_list[i] : first_scalar + i);
  u32 base = base_list ? base_list[i] : first_base + i;

  // The smaller of s and -s has its top bit free, as signed digits require.
  fp negated = fp_sub(fp_zero(), scalar);
  bool is_negated = limbs_less(negated, scalar);
  scalar = fp_select(is_negated, negated, scalar);

  u32 output_index = i;
  NO_UNROLL for (u32 set = 0; set < sets; set++) {
    u32 window = first_set + set;
    u32 start = window * narrow_bits + min(window, wide_windows),
        width = narrow_bits + (window < wide_windows);
    NO_UNROLL for (u32 copy = 0; copy < copies; copy++, output_index += count) {
      i32 digit = signed_digit(scalar, copy * shift + start, width);
      keys[output_index] = set << bucket_bits | (digit == 0 ? KEY_SKIPPED : (u32)abs(digit) - 1);
      references[output_index] = (base + copy * copy_length)
          | ((digit < 0) != is_negated ? REFERENCE_NEGATED : 0);
    }
  }
}
