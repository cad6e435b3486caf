extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  int alike;
  out += 4 * i;
  out[0] = __match_any_sync(0xffffffff, x);
  out[1] = __match_any_sync(0xffffffff, (unsigned long long)x << 40 | i % 2);
  // The first warp agrees, and the second but for its last lane.
  out[2] = __match_all_sync(0xffffffff, i < 63 ? 7 : x, &alike);
  out[3] = alike != 0;
}
