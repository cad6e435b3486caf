// Enough of CUDA for C-Vise's C++ passes to parse a kernel. They step over what they do not know,
// and every edit of theirs is then judged by the real compiler.

#define __global__ __attribute__((used))
#define __device__ __attribute__(())
#define __host__ __attribute__(())
#define __shared__ __attribute__(())
#define __constant__ __attribute__(())
#define __managed__ __attribute__(())
#define __grid_constant__ __attribute__(())
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define assert(...) (void)(__VA_ARGS__)

#define KERNDIFF_VECTORS(name, Element)              \
  struct name##2 {                                   \
    Element x, y;                                    \
  };                                                 \
  struct name##3 {                                   \
    Element x, y, z;                                 \
  };                                                 \
  struct name##4 {                                   \
    Element x, y, z, w;                              \
  };                                                 \
  name##2 make_##name##2(Element, Element);          \
  name##3 make_##name##3(Element, Element, Element); \
  name##4 make_##name##4(Element, Element, Element, Element);

KERNDIFF_VECTORS(char, signed char)
KERNDIFF_VECTORS(uchar, unsigned char)
KERNDIFF_VECTORS(short, short)
KERNDIFF_VECTORS(ushort, unsigned short)
KERNDIFF_VECTORS(int, int)
KERNDIFF_VECTORS(uint, unsigned)
KERNDIFF_VECTORS(float, float)
KERNDIFF_VECTORS(double, double)

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef uint3 dim3;

extern const uint3 threadIdx, blockIdx, blockDim, gridDim;
extern const int warpSize;

void* memcpy(void*, const void*, size_t);
void* memset(void*, int, size_t);
int printf(const char*, ...);
void __syncthreads();
void __syncwarp(unsigned = ~0U);
template <class Value, class Other>
Value min(Value, Other);
template <class Value, class Other>
Value max(Value, Other);
template <class Value, class Other>
Value atomicAdd(Value*, Other);
