#include <cuda/std/variant>

using Number = cuda::std::variant<signed char, unsigned, double>;

struct PlusSize {
  template <class Value>
  __device__ double operator()(Value value) const {
    return double(value) + sizeof value;
  }
};

__device__ Number choose(int x) {
  if (x % 3 == 0) return Number(cuda::std::in_place_index<0>, (signed char)(x >> 8));
  if (x > 0) return Number(cuda::std::in_place_index<1>, 2u * x);
  return Number(cuda::std::in_place_index<2>, x * 0.25);
}

extern "C" __global__ void k(double* out, const int* in) {
  Number a = choose(in[2 * threadIdx.x]);
  Number b = choose(in[2 * threadIdx.x + 1]);
  out += 4 * threadIdx.x;
  out[0] = a.index();
  out[1] = cuda::std::visit(PlusSize(), a);
  out[2] = a < b;
  const unsigned* word = cuda::std::get_if<unsigned>(&b);
  out[3] = word ? *word : 1;
}
