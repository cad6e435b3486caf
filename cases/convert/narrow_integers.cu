extern "C" __global__ void k(int* narrowed, double* widened, const float* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  unsigned y = ys[i];
  narrowed += 5 * i;
  narrowed[0] = (signed char)x;
  narrowed[1] = (unsigned char)(x + 128);
  narrowed[2] = (short)(x * 256);
  narrowed[3] = (unsigned short)((double)x * 256 + 32768);
  narrowed[4] = (bool)__uint_as_float(y);
  widened += 6 * i;
  widened[0] = (float)(signed char)y;
  widened[1] = (float)(unsigned char)(y >> 8);
  widened[2] = (float)(short)(y >> 16);
  widened[3] = (double)(unsigned short)y;
  widened[4] = (float)(y > 31);
  widened[5] = (float)-(y > 31);
}
