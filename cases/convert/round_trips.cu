extern "C" __global__ void k(long long* out, const int* xs, const long long* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  long long y = ys[i];
  out += 9 * i;
  long long half = y / 2;
  out[0] = (long long)(float)x;
  out[1] = (int)(double)x;
  out[2] = (long long)(float)(unsigned)x;
  out[3] = (int)(float)(short)x;
  out[4] = (int)(float)(x >> 6);
  out[5] = (int)(float)(x >> 7);
  out[6] = (long long)(double)half;
  out[7] = (long long)(float)half;
  out[8] = (float)x == (float)(x ^ 1);
}
