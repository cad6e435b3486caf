#ifndef KERNDIFF_HOST_BUILD
#include <cuda/std/span>
#endif

template <class Iterator>
__device__ unsigned hash(Iterator first, Iterator last) {
  unsigned mixed = 1;
#pragma unroll 1
  for (; first != last; ++first) mixed = mixed * 31 + *first;
  return mixed;
}

extern "C" __global__ void k(unsigned* out, const unsigned* in, unsigned count) {
  unsigned offset = threadIdx.x / 8 * 4;
  unsigned length = threadIdx.x % 8;
  out += 4 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  out[0] = hash(in + offset, in + offset + length);
  out[1] = hash(in + count - length, in + count);
  out[2] = 4 * (count - offset);
  out[3] = in[offset + 2];
#else
  cuda::std::span<const unsigned> all(in, count);
  auto middle = all.subspan(offset, length);
  auto tail = all.last(length);
  out[0] = hash(middle.begin(), middle.end());
  out[1] = hash(tail.begin(), tail.end());
  out[2] = all.subspan(offset).size_bytes();
  out[3] = all.subspan(offset).first<3>().back();
#endif
}
