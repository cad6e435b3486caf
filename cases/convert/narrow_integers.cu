extern "C" __global__ void k(double* out, const float* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  unsigned y = ys[i];
  out += 11 * i;
  out[0] = (signed char)x;
  out[1] = (unsigned char)(x + 128);
  out[2] = (short)(x * 256);
  out[3] = (unsigned short)((double)x * 256 + 32768);
  out[4] = (bool)(x - truncf(x * 0.01f));
  out[5] = (float)(signed char)y;
  out[6] = (float)(unsigned char)(y >> 8);
  out[7] = (float)(short)(y >> 16);
  out[8] = (double)(unsigned short)y;
  out[9] = (float)(y > 5);
  out[10] = (float)-(y > 5);
}
