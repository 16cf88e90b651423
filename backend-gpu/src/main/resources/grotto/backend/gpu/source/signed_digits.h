// The digit strings that recode.c writes and scalar_multiply.c reads.
//
// A scalar is the sum of digit[position] * 2^position. A digit is zero, or a table entry times one
// of the six units +-lambda^rotation, and multiplying a point by a unit costs nothing once its x is
// stored times beta and beta^2. Digit `position` of scalar s is byte position * scalar_count + s,
// and the length of the string follows its last digit.

#include "dialect.h"

typedef unsigned char u8;

// Both halves of a decomposed scalar are below 2^129, and recoding adds at most one window.
#define MAX_DIGITS 135
#define WINDOW_BITS 3

INLINE u32 digit_entry(u32 digit) { return (digit >> 3) - 1; }
INLINE u32 digit_rotation(u32 digit) { return digit >> 1 & 3; }
INLINE bool digit_is_negative(u32 digit) { return digit & 1; }
