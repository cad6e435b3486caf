extern "C" __global__ void k(
    unsigned* out, const unsigned* xs, const unsigned* ys, const unsigned* ss) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  unsigned s = ss[i];
  out += 6 * i;
  out[0] = __byte_perm(x, y, s & 0x7777);
  out[1] = __byte_perm(x, 0, 0x0123);
  out[2] = __funnelshift_l(x, y, s);
  out[3] = __funnelshift_r(x, y, s);
  out[4] = __funnelshift_lc(x, y, s);
  out[5] = __funnelshift_rc(x, y, s);
}
