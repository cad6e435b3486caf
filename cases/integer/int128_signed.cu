using Wide = unsigned __int128;

extern "C" __global__ void k(__int128* out, const unsigned long long* xs,
                             const unsigned long long* ys, const unsigned long long* zs,
                             const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned long long y = ys[i];
  unsigned long long z = zs[i];
  unsigned n = ns[i];
  __int128 a = (Wide)x << 64 | y;
  __int128 b = (Wide)z << 64 | x;
  __int128 same_top = (Wide)x << 64 | z;
  // Neither 0 nor -1.
  __int128 divisor = (b >> n & -4) | 2;
  out += 9 * i;
  out[0] = a / divisor;
  out[1] = a % divisor;
  out[2] = a >> n;
  out[3] = (Wide)a << n;
  out[4] = (Wide)a * b;
  out[5] = -(Wide)a;
  out[6] = a < b ? a : b;
  out[7] = a / 1000000007;
  out[8] = a < same_top ? a : same_top;
}
