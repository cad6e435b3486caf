__device__ unsigned in_global[512];

extern "C" __global__ void k(
    unsigned* out, const unsigned* xs, const unsigned* ys, const unsigned* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  unsigned z = zs[i];
  __shared__ unsigned in_shared[128];
  unsigned* cell = i % 2 ? &in_shared[threadIdx.x] : &in_global[i];
  *cell = x;
  out += 16 * i;
  out[0] = atomicAdd(cell, y);
  out[1] = atomicSub(cell, z);
  out[2] = atomicMin(cell, y);
  out[3] = atomicMax(cell, z);
  out[4] = atomicMin((int*)cell, (int)x);
  out[5] = atomicMax((int*)cell, (int)y);
  out[6] = atomicInc(cell, z);
  out[7] = atomicExch(cell, x);
  out[8] = atomicDec(cell, y);
  out[9] = atomicAnd(cell, z);
  out[10] = atomicOr(cell, y);
  out[11] = atomicXor(cell, x);
  out[12] = atomicCAS(cell, y, z);
  out[13] = atomicExch(cell, y);
  out[14] = atomicCAS(cell, y, x);
  out[15] = *cell;
}
