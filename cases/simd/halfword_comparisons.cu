extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  // Random lanes are seldom equal.
  if (i % 3 == 0) y = __byte_perm(x, y, 0x3210 | (i * 0x9e37 & 0x4444));
  out += 20 * i;
  out[0] = __vseteq2(x, y);
  out[1] = __vsetne2(x, y);
  out[2] = __vsetlts2(x, y);
  out[3] = __vsetltu2(x, y);
  out[4] = __vsetles2(x, y);
  out[5] = __vsetleu2(x, y);
  out[6] = __vsetgts2(x, y);
  out[7] = __vsetgtu2(x, y);
  out[8] = __vsetges2(x, y);
  out[9] = __vsetgeu2(x, y);
  out[10] = __vcmpeq2(x, y);
  out[11] = __vcmpne2(x, y);
  out[12] = __vcmplts2(x, y);
  out[13] = __vcmpltu2(x, y);
  out[14] = __vcmples2(x, y);
  out[15] = __vcmpleu2(x, y);
  out[16] = __vcmpgts2(x, y);
  out[17] = __vcmpgtu2(x, y);
  out[18] = __vcmpges2(x, y);
  out[19] = __vcmpgeu2(x, y);
}
