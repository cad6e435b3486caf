#include <cuda/std/numeric>

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  in += 4 * threadIdx.x;
  out += 10 * threadIdx.x;
  out[0] = cuda::std::accumulate(in, in + 4, 7u, [](unsigned a, unsigned b) { return 3 * a - b; });
  out[1] = cuda::std::inner_product(in, in + 2, in + 2, 5u);
  cuda::std::partial_sum(in, in + 4, out + 2);
  cuda::std::adjacent_difference(in, in + 4, out + 6);
}
