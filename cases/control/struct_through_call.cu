struct Mixed { signed char tag; double weight; short count; int id; };
__device__ __noinline__ Mixed turn(Mixed m) {
  return {(signed char)m.count, m.weight * 0.3, (short)m.tag, ~m.id};
}

extern "C" __global__ void k(int* out, double* weights, const int* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  out += 3 * i;
  Mixed turned = turn({(signed char)x, weights[i], (short)(x >> 8), x});
  out[0] = turned.tag;
  out[1] = turned.count;
  out[2] = turned.id;
  weights[i] = turned.weight;
}
