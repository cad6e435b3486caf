extern "C" __global__ void k(float* out, const long long* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  long long x = xs[i];
  out += 5 * i;
  out[0] = (float)x;
  out[1] = (float)(unsigned long long)x;
  out[2] = (float)(int)x;
  out[3] = (float)(unsigned)x;
  out[4] = (float)(short)x;
}
