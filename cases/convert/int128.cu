extern "C" __global__ void k(
    double* out, const unsigned long long* xs, const unsigned long long* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned long long y = ys[i];
  unsigned n = threadIdx.x;
  unsigned __int128 a = ((unsigned __int128)x << 64 | y) >> n;
  out += 5 * i;
  out[0] = (double)a;
  out[1] = (float)a;
  out[2] = (double)(__int128)a;
  out[3] = (float)(__int128)a;
  out[4] = (double)(unsigned long long)((unsigned __int128)(double)(a >> 1) >> n / 2);
}
