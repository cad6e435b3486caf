// The oldest releases of NVRTC declare these without defining them. None of those has sm_100.
extern "C" __global__ void k(
    unsigned* out, const unsigned* xs, const unsigned* ys, const unsigned* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  unsigned z = zs[i];
  out += 6 * i;
  out[0] = __dp4a(x, y, z);
  out[1] = __dp4a((int)x, (int)y, (int)z);
  out[2] = __dp2a_lo(x, y, z);
  out[3] = __dp2a_lo((int)x, (int)y, (int)z);
  out[4] = __dp2a_hi(x, y, z);
  out[5] = __dp2a_hi((int)x, (int)y, (int)z);
}
