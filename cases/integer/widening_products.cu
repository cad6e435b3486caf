extern "C" __global__ void k(long long* out, const int* xs, const int* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  out += 4 * i;
  out[0] = (long long)x * y;
  out[1] = (unsigned long long)(unsigned)x * (unsigned)y;
  out[2] = (long long)x * (unsigned)y;
  out[3] = (long long)(short)x * (short)y + x;
}
