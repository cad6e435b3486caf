#include <cuda_bf16.h>

extern "C" __global__ void k(int* out, const __nv_bfloat162* xs, const __nv_bfloat162* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __nv_bfloat162 x = xs[i];
  __nv_bfloat162 y = ys[i];
  if (i % 5 == 4) y = x;
  out += 14 * i;
  out[0] = __heq(x.x, y.x) + 2 * __hbeq2(x, y);
  out[1] = __hne(x.x, y.x) + 2 * __hbne2(x, y);
  out[2] = __hlt(x.x, y.x) + 2 * __hblt2(x, y);
  out[3] = __hle(x.x, y.x) + 2 * __hble2(x, y);
  out[4] = __hgt(x.x, y.x) + 2 * __hbgt2(x, y);
  out[5] = __hge(x.x, y.x) + 2 * __hbge2(x, y);
  out[6] = __hequ(x.x, y.x) + 2 * __hbequ2(x, y);
  out[7] = __hneu(x.x, y.x) + 2 * __hbneu2(x, y);
  out[8] = __hltu(x.x, y.x) + 2 * __hbltu2(x, y);
  out[9] = __hleu(x.x, y.x) + 2 * __hbleu2(x, y);
  out[10] = __hgtu(x.x, y.x) + 2 * __hbgtu2(x, y);
  out[11] = __hgeu(x.x, y.x) + 2 * __hbgeu2(x, y);
  out[12] = __hisnan(x.x);
  out[13] = __hisinf(x.x);
}
