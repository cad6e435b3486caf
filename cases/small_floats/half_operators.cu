#include <cuda_fp16.h>

extern "C" __global__ void k(__half* out, const __half* xs, const __half* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __half x = xs[i];
  __half y = ys[i];
  out += 9 * i;
  __half running = x;
  out[0] = x + y - x;
  out[1] = -x * y;
  out[2] = running += y;
  out[3] = running -= x;
  out[4] = ++running;
  out[5] = running--;
  out[6] = running *= y;
  out[7] = x < y ? x : y;
  out[8] = x != y ? running : y;
}
