extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 21 * i;
  out[0] = __vabs4(x);
  out[1] = __vabsss4(x);
  out[2] = __vneg4(x);
  out[3] = __vnegss4(x);
  out[4] = __vadd4(x, y);
  out[5] = __vaddss4(x, y);
  out[6] = __vaddus4(x, y);
  out[7] = __vsub4(x, y);
  out[8] = __vsubss4(x, y);
  out[9] = __vsubus4(x, y);
  out[10] = __vhaddu4(x, y);
  out[11] = __vavgs4(x, y);
  out[12] = __vavgu4(x, y);
  out[13] = __vabsdiffs4(x, y);
  out[14] = __vabsdiffu4(x, y);
  out[15] = __vmins4(x, y);
  out[16] = __vminu4(x, y);
  out[17] = __vmaxs4(x, y);
  out[18] = __vmaxu4(x, y);
  out[19] = __vsads4(x, y);
  out[20] = __vsadu4(x, y);
}
