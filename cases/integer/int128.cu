using Wide = unsigned __int128;

extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned long long* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned long long y = ys[i];
  out += 4 * i;
  out[0] = (Wide)x * y >> 64;
  out[1] = ((Wide)x + y) >> 64;
  out[2] = (((Wide)x << 64 | y) - ((Wide)y << 64 | x)) >> 37;
  out[3] = ((Wide)x << 64 | y) / (y | 1);
}
