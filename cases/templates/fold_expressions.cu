template <class... Ts>
__device__ long long from_left(Ts... values) { return (... - values); }
template <class... Ts>
__device__ long long from_right(Ts... values) { return (values - ... - 1LL); }
template <class... Ts>
__device__ int until_zero(Ts... values) {
  int count = 0;
  (void)((++count, values != 0) && ...);
  return count;
}

extern "C" __global__ void k(long long* out, const short* xs, const short* ys) {
  unsigned i = threadIdx.x;
  short x = xs[i];
  short y = ys[i];
  out += 5 * i;
  out[0] = from_left(x, y, (unsigned char)x, 5LL);
  out[1] = from_left(x, 1u, y);
  out[2] = from_right(x, y, (signed char)y);
  out[3] = from_right();
  out[4] = until_zero(x, y & 1, i % 3, 1);
}
