__device__ unsigned long long in_global[512];

extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned long long* ys,
    const unsigned long long* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned long long y = ys[i];
  unsigned long long z = zs[i];
  __shared__ unsigned long long in_shared[128];
  unsigned long long* cell = i % 2 ? &in_shared[threadIdx.x] : &in_global[i];
  *cell = x;
  out += 12 * i;
  out[0] = atomicAdd(cell, y);
  out[1] = atomicMin(cell, y);
  out[2] = atomicMax(cell, z);
  out[3] = atomicMin((long long*)cell, (long long)x);
  out[4] = atomicMax((long long*)cell, (long long)y);
  out[5] = atomicAnd(cell, z);
  out[6] = atomicOr(cell, y);
  out[7] = atomicXor(cell, x);
  out[8] = atomicCAS(cell, y, z);
  out[9] = atomicExch(cell, y);
  out[10] = atomicCAS(cell, y, x);
  out[11] = *cell;
}
