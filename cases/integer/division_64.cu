extern "C" __global__ void k(long long* out, const long long* xs, const long long* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  long long x = xs[i];
  long long y = ys[i];
  out += 4 * i;
  out[0] = y == 0 || y == -1 ? 0 : x / y;
  out[1] = y == 0 || y == -1 ? 0 : x % y;
  out[2] = y == 0 ? 0 : (unsigned long long)x / (unsigned long long)y;
  out[3] = y == 0 ? 0 : (unsigned long long)x % (unsigned long long)y;
}
