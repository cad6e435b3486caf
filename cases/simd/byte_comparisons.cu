extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  // Random lanes are seldom equal.
  if (i % 3 == 0) y = __byte_perm(x, y, 0x3210 | (i * 0x9e37 & 0x4444));
  out += 20 * i;
  out[0] = __vseteq4(x, y);
  out[1] = __vsetne4(x, y);
  out[2] = __vsetlts4(x, y);
  out[3] = __vsetltu4(x, y);
  out[4] = __vsetles4(x, y);
  out[5] = __vsetleu4(x, y);
  out[6] = __vsetgts4(x, y);
  out[7] = __vsetgtu4(x, y);
  out[8] = __vsetges4(x, y);
  out[9] = __vsetgeu4(x, y);
  out[10] = __vcmpeq4(x, y);
  out[11] = __vcmpne4(x, y);
  out[12] = __vcmplts4(x, y);
  out[13] = __vcmpltu4(x, y);
  out[14] = __vcmples4(x, y);
  out[15] = __vcmpleu4(x, y);
  out[16] = __vcmpgts4(x, y);
  out[17] = __vcmpgtu4(x, y);
  out[18] = __vcmpges4(x, y);
  out[19] = __vcmpgeu4(x, y);
}
