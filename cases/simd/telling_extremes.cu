extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  if (i % 5 == 4) y = __byte_perm(x, y, 0x3210 | (i * 0x9e37 & 0x4444));
  bool high, low;
  out += 16 * i;
  out[0] = __vibmin_s32(x, y, &low);
  out[1] = low;
  out[2] = __vibmin_u32(x, y, &low);
  out[3] = low;
  out[4] = __vibmin_s16x2(x, y, &high, &low);
  out[5] = 2 * high + low;
  out[6] = __vibmin_u16x2(x, y, &high, &low);
  out[7] = 2 * high + low;
  out[8] = __vibmax_s32(x, y, &low);
  out[9] = low;
  out[10] = __vibmax_u32(x, y, &low);
  out[11] = low;
  out[12] = __vibmax_s16x2(x, y, &high, &low);
  out[13] = 2 * high + low;
  out[14] = __vibmax_u16x2(x, y, &high, &low);
  out[15] = 2 * high + low;
}
