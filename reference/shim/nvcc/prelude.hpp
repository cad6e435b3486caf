#pragma once

// All that nvcc declares before a source's first line, for a host compiler. The library's headers
// clash with the shim's until kerndiff has renamed their functions in the preprocessed text.

// One reference serves all toolkits, so a source that asks for the version is told of a recent one.
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 13000

#include "../prelude.hpp"

#define __CUDACC__ 1

// These stay in the preprocessed text, where they tell device code from host code.
#undef __device__
#undef __constant__
#undef __managed__
#undef __noinline__
#define __device__ __device__
#define __constant__ __constant__
#define __managed__ __managed__
#define __noinline__ __noinline__

#define CUDART_CB
#define CUDARTAPI

#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <type_traits>
#include <utility>

#include "../cuda/std/forward.hpp"

/// The C library's `assert` calls this.
[[noreturn]] inline void __assert_fail(const char* expression, const char* file, unsigned line,
                                       const char* function) {
  kerndiff::runtime::fail_assertion(expression, file, static_cast<int>(line), function);
}

#define KERNDIFF_STANDARD(name) \
  namespace std {               \
  using ::name;                 \
  using ::name##f;              \
  }

// <cmath> takes an integer as a double.
#define KERNDIFF_STANDARD_UNARY(name)                                                     \
  template <class Integer, kerndiff::shim::If<kerndiff::shim::is_integer<Integer>()> = 0> \
  auto name(Integer x) -> decltype(name(0.0)) {                                           \
    return name(static_cast<double>(x));                                                  \
  }                                                                                       \
  KERNDIFF_STANDARD(name)

KERNDIFF_STANDARD_UNARY(acos)
KERNDIFF_STANDARD_UNARY(acosh)
KERNDIFF_STANDARD_UNARY(asin)
KERNDIFF_STANDARD_UNARY(asinh)
KERNDIFF_STANDARD_UNARY(atan)
KERNDIFF_STANDARD_UNARY(atanh)
KERNDIFF_STANDARD_UNARY(cbrt)
KERNDIFF_STANDARD_UNARY(ceil)
KERNDIFF_STANDARD_UNARY(cos)
KERNDIFF_STANDARD_UNARY(cosh)
KERNDIFF_STANDARD_UNARY(erf)
KERNDIFF_STANDARD_UNARY(erfc)
KERNDIFF_STANDARD_UNARY(exp)
KERNDIFF_STANDARD_UNARY(exp2)
KERNDIFF_STANDARD_UNARY(expm1)
KERNDIFF_STANDARD_UNARY(fabs)
KERNDIFF_STANDARD_UNARY(floor)
KERNDIFF_STANDARD_UNARY(ilogb)
KERNDIFF_STANDARD_UNARY(lgamma)
KERNDIFF_STANDARD_UNARY(llrint)
KERNDIFF_STANDARD_UNARY(llround)
KERNDIFF_STANDARD_UNARY(log)
KERNDIFF_STANDARD_UNARY(log10)
KERNDIFF_STANDARD_UNARY(log1p)
KERNDIFF_STANDARD_UNARY(log2)
KERNDIFF_STANDARD_UNARY(logb)
KERNDIFF_STANDARD_UNARY(lrint)
KERNDIFF_STANDARD_UNARY(lround)
KERNDIFF_STANDARD_UNARY(nearbyint)
KERNDIFF_STANDARD_UNARY(rint)
KERNDIFF_STANDARD_UNARY(round)
KERNDIFF_STANDARD_UNARY(sin)
KERNDIFF_STANDARD_UNARY(sinh)
KERNDIFF_STANDARD_UNARY(sqrt)
KERNDIFF_STANDARD_UNARY(tan)
KERNDIFF_STANDARD_UNARY(tanh)
KERNDIFF_STANDARD_UNARY(tgamma)
KERNDIFF_STANDARD_UNARY(trunc)
KERNDIFF_STANDARD(atan2)
KERNDIFF_STANDARD(copysign)
KERNDIFF_STANDARD(fdim)
KERNDIFF_STANDARD(fma)
KERNDIFF_STANDARD(fmax)
KERNDIFF_STANDARD(fmin)
KERNDIFF_STANDARD(fmod)
KERNDIFF_STANDARD(frexp)
KERNDIFF_STANDARD(hypot)
KERNDIFF_STANDARD(ldexp)
KERNDIFF_STANDARD(modf)
KERNDIFF_STANDARD(nan)
KERNDIFF_STANDARD(nextafter)
KERNDIFF_STANDARD(pow)
KERNDIFF_STANDARD(remainder)
KERNDIFF_STANDARD(remquo)
KERNDIFF_STANDARD(scalbln)
KERNDIFF_STANDARD(scalbn)

namespace std {
using ::abs;
using ::isfinite;
using ::isinf;
using ::isnan;
using ::labs;
using ::llabs;
using ::printf;
using ::signbit;
}  // namespace std

// A class that device code shares with the host may have members of these types.
enum cudaError { cudaSuccess };
using cudaError_t = cudaError;
using cudaEvent_t = struct CUevent_st*;
using cudaStream_t = struct CUstream_st*;
using cudaArray_t = struct cudaArray*;
using CUdeviceptr = unsigned long long;
using CUtexObject = unsigned long long;
struct cudaDeviceProp;

struct cudaExtent {
  size_t width, height, depth;
};

struct cudaPos {
  size_t x, y, z;
};

struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};

// A using-directive may name these, though their headers count as empty.
namespace cub {}
namespace nvcuda {
namespace wmma {}
}  // namespace nvcuda
namespace thrust {
namespace placeholders {}
}  // namespace thrust
