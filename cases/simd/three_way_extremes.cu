extern "C" __global__ void k(
    unsigned* out, const unsigned* xs, const unsigned* ys, const unsigned* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  unsigned z = zs[i];
  // A signed sum must not overflow.
  int a = (int)x / 2;
  int b = (int)y / 2;
  out += 28 * i;
  out[0] = __vimin3_s32(x, y, z);
  out[1] = __viaddmin_s32(a, b, z);
  out[2] = __vimin_s32_relu(x, y);
  out[3] = __vimin3_s32_relu(x, y, z);
  out[4] = __viaddmin_s32_relu(a, b, z);
  out[5] = __vimin3_u32(x, y, z);
  out[6] = __viaddmin_u32(x, y, z);
  out[7] = __vimin3_s16x2(x, y, z);
  out[8] = __viaddmin_s16x2(x, y, z);
  out[9] = __vimin_s16x2_relu(x, y);
  out[10] = __vimin3_s16x2_relu(x, y, z);
  out[11] = __viaddmin_s16x2_relu(x, y, z);
  out[12] = __vimin3_u16x2(x, y, z);
  out[13] = __viaddmin_u16x2(x, y, z);
  out[14] = __vimax3_s32(x, y, z);
  out[15] = __viaddmax_s32(a, b, z);
  out[16] = __vimax_s32_relu(x, y);
  out[17] = __vimax3_s32_relu(x, y, z);
  out[18] = __viaddmax_s32_relu(a, b, z);
  out[19] = __vimax3_u32(x, y, z);
  out[20] = __viaddmax_u32(x, y, z);
  out[21] = __vimax3_s16x2(x, y, z);
  out[22] = __viaddmax_s16x2(x, y, z);
  out[23] = __vimax_s16x2_relu(x, y);
  out[24] = __vimax3_s16x2_relu(x, y, z);
  out[25] = __viaddmax_s16x2_relu(x, y, z);
  out[26] = __vimax3_u16x2(x, y, z);
  out[27] = __viaddmax_u16x2(x, y, z);
}
