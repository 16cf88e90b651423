// Definitions that differ between CUDA and OpenCL. The host defines GROUP_SIZE, the work-group
// size; REGISTERS, the register limit per thread; INLINE_PRODUCTS, which trades compile time and
// code size for speed; and ON_HOST or PTX, for those kinds of device.

typedef unsigned int u32;
typedef int i32;

#ifdef __OPENCL_VERSION__

typedef unsigned long u64;
typedef long i64;

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define GLOBAL __global
#define SHARED __local
#define SHARED_POINTER __local
#define NOINLINE static __attribute__((noinline))
#ifdef ON_HOST
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define local_index() ((u32)get_local_id(0))
#define group_index() ((u32)get_group_id(0))
#define sync_group() barrier(CLK_LOCAL_MEM_FENCE)
#define fetch_and_add atomic_add
#define fetch_and_max atomic_max
#define count_ones popcount
#define leading_zeros clz
#define make_quad(x, y, z, w) ((uint4)((x), (y), (z), (w)))

#else

typedef unsigned long long u64;
typedef long long i64;

#define KERNEL extern "C" __global__ void __launch_bounds__(GROUP_SIZE, 65536 / GROUP_SIZE / REGISTERS)
#define GLOBAL
#define SHARED __shared__
#define SHARED_POINTER
#define NOINLINE static __device__ __noinline__
#define INLINE static __device__ __forceinline__
#define local_index() threadIdx.x
#define group_index() blockIdx.x
#define sync_group() __syncthreads()
#define fetch_and_add atomicAdd
#define fetch_and_max atomicMax
#define count_ones __popc
#define leading_zeros __clz
#define make_quad make_uint4

#endif

#define thread_index() (group_index() * GROUP_SIZE + local_index())

// Sixteen bytes: the unit of loads and stores.
typedef uint4 quad;

// For the host CPU, inlining gains little speed and takes minutes to compile.
#ifdef ON_HOST
#define UNROLL _Pragma("nounroll")
#define DEVICE_INLINE NOINLINE
#else
#define UNROLL _Pragma("unroll")
#define DEVICE_INLINE INLINE
#endif
#define NO_UNROLL _Pragma("unroll 1")

#if INLINE_PRODUCTS
#define MULTIPLY_FUNCTION DEVICE_INLINE
#else
#define MULTIPLY_FUNCTION NOINLINE
#endif

#define NONE 0xffffffffu

INLINE u32 ceil_div(u32 a, u32 b) { return a == 0 ? 0 : (a - 1) / b + 1; }

// Reconverges the warp at the top of a loop. NVIDIA's compiler would otherwise nest the loop and
// leave half of the threads idle. Every thread of the warp must reach each call: before sm_70 the
// barrier is undefined if one has returned.
INLINE void reconverge() {
#ifdef PTX
  asm volatile("bar.warp.sync 0xffffffff;");
#endif
}
