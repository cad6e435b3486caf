#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_histogram.cuh>
#endif

extern "C" __global__ void k(unsigned* out, const unsigned char* in) {
#ifdef KERNDIFF_HOST_BUILD
  for (unsigned bin = threadIdx.x; bin < 150; bin += 64) {
    out[bin] = 0;
    for (int i = 0; i < 256; ++i) out[bin] += in[i] == bin;
  }
#else
  __shared__ unsigned bins[150];
  unsigned char samples[4];
  for (int i = 0; i < 4; ++i) samples[i] = in[4 * threadIdx.x + i];
  using Counter = cub::BlockHistogram<unsigned char, 64, 4, 150, cub::BLOCK_HISTO_ATOMIC>;
  Counter().Histogram(samples, bins);
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < 150; bin += 64) out[bin] = bins[bin];
#endif
}
