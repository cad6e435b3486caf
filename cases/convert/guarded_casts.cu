extern "C" __global__ void k(long long* out, const float* xs, const double* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  double y = ys[i];
  out += 8 * i;
  out[0] = x >= 2147483648.0f ? 2147483647 : x >= -2147483648.0f ? (int)x : -5;
  out[1] = x > -1 && x < 4294967296.0f ? (unsigned)x : 7;
  out[2] = (int)fminf(fmaxf(x, -100.5f), 100.5f);
  out[3] = (unsigned char)fminf(fmaxf(x, 0), 255);
  out[4] = fabs(y) < 0x1p63 ? (long long)y : 9;
  out[5] = y != y ? 3 : (short)fmax(fmin(y, 32767.0), -32768.0);
  out[6] = fabsf(x) < 1e9f ? (int)floorf(x) : 11;
  out[7] = fabs(y) < 1e9 ? (int)rint(y) : 13;
}
