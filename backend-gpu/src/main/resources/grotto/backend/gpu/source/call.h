// How an element is passed to a function that is not inlined. NVIDIA's OpenCL passes a structure
// through memory, which is slower than a product, but passes a vector in registers.

#include "limbs.h"

#ifdef __OPENCL_VERSION__

typedef uint16 argument;

INLINE argument pack(fp a) {
  u32 w[16];
  _Pragma("unroll") for (int i = 0; i < 16; i++) w[i] = i < LIMBS ? a.w[i % LIMBS] : 0;
  return (uint16)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
                  w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15]);
}

INLINE fp unpack(argument a) {
  u32 w[16] = {a.s0, a.s1, a.s2, a.s3, a.s4, a.s5, a.s6, a.s7,
               a.s8, a.s9, a.sa, a.sb, a.sc, a.sd, a.se, a.sf};
  fp r;
  _Pragma("unroll") for (int i = 0; i < LIMBS; i++) r.w[i] = w[i];
  return r;
}

#else

typedef fp argument;

INLINE argument pack(fp a) { return a; }
INLINE fp unpack(argument a) { return a; }

#endif
