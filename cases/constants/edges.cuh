// Lists of constants, and calls for each that leave no loop for the optimiser to unroll first.
#pragma once

template <class T, T... values>
struct Values {};

using IntEdges = Values<int, 0, 1, -1, -7, 0x800000, 0x1000001, 0x7fffffff, -0x7fffffff - 1>;
using LongEdges = Values<long long, 0, 1, -1, 0x80000000, 0x100000000, -0x20000000000001,
                         0x7fffffffffffffff, -0x7fffffffffffffff - 1>;

// As bits: both zeros, the least subnormals, just under 0.5, -0.5, 1.5, 2.5, -2.5, 2^23 + 1, 2^31,
// -2^31 - 256, 2^64, both infinities and NaN.
using FloatEdges = Values<unsigned, 0, 0x80000000, 1, 0x80000001, 0x3effffff, 0xbf000000,
                          0x3fc00000, 0x40200000, 0xc0200000, 0x4b000001, 0x4f000000, 0xcf000001,
                          0x5f800000, 0x7f800000, 0xff800000, 0x7fc00000>;

template <class T, T... values, class Visit>
__device__ __forceinline__ void each(Values<T, values...>, Visit visit) {
  (visit(values), ...);
}

template <class T, T... values, class Visit>
__device__ __forceinline__ void each_after(T first, Values<T, values...>, Visit visit) {
  (visit(first, values), ...);
}

template <class T, T... values, class Visit>
__device__ __forceinline__ void each_pair(Values<T, values...> list, Visit visit) {
  (each_after(values, list, visit), ...);
}
