extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 21 * i;
  out[0] = __vabs2(x);
  out[1] = __vabsss2(x);
  out[2] = __vneg2(x);
  out[3] = __vnegss2(x);
  out[4] = __vadd2(x, y);
  out[5] = __vaddss2(x, y);
  out[6] = __vaddus2(x, y);
  out[7] = __vsub2(x, y);
  out[8] = __vsubss2(x, y);
  out[9] = __vsubus2(x, y);
  out[10] = __vhaddu2(x, y);
  out[11] = __vavgs2(x, y);
  out[12] = __vavgu2(x, y);
  out[13] = __vabsdiffs2(x, y);
  out[14] = __vabsdiffu2(x, y);
  out[15] = __vmins2(x, y);
  out[16] = __vminu2(x, y);
  out[17] = __vmaxs2(x, y);
  out[18] = __vmaxu2(x, y);
  out[19] = __vsads2(x, y);
  out[20] = __vsadu2(x, y);
}
