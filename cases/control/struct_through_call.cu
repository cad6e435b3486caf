struct Mixed { signed char tag; double weight; short count; int id; };
__device__ __noinline__ Mixed turn(Mixed m) {
  return {(signed char)m.count, m.weight * 4, (short)m.tag, ~m.id};
}
__device__ long long total(Mixed m) { return m.tag + (long long)m.weight + 3LL * m.count + m.id; }

extern "C" __global__ void k(long long* out, const int* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  out[i] = total(turn({(signed char)x, x * 0.5, (short)(x >> 8), x}));
}
