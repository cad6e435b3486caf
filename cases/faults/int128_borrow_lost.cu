using Wide = unsigned __int128;

// With fewer values alive, the compiler does not compute the divisor a second time.
extern "C" __global__ void k(
    __int128* out, const unsigned long long* xs, const unsigned long long* ys, const unsigned* ns) {
  int i = threadIdx.x;
  __int128 a = (Wide)xs[i] << 64 | ys[i];
  __int128 b = (Wide)ys[i] << 64 | xs[i];
  unsigned n = ns[i];
  __int128 divisor = b >> n == 0 || b >> n == -1 ? 3 : b >> n;
  out += 4 * i;
  out[0] = a / divisor;
  out[1] = a % divisor;
  out[2] = a >> n;
  out[3] = (Wide)a * b;
}
