constexpr unsigned width = 8 * sizeof(WORD);
__device__ WORD left(WORD x, unsigned n) { return x << n % width | x >> -n % width; }
__device__ WORD right(WORD x, unsigned n) { return x >> n % width | x << -n % width; }

extern "C" __global__ void k(WORD* out, const WORD* xs, const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  WORD x = xs[i];
  unsigned n = ns[i];
  out += 8 * i;
  unsigned count = n % width;
  out[0] = left(x, n);
  out[1] = right(x, n);
  out[2] = left(x, 1);
  out[3] = right(x, width / 2);
  out[4] = left(x, width - 3);
  out[5] = right(left(x, n), 5);
  out[6] = count == 0 ? x : (WORD)(x << count | x >> (width - count));
  out[7] = count == 0 ? x : (WORD)(x << count | (WORD)~x >> (width - count));
}
