__device__ long long clamp(long long value, long long low, long long high) {
  return value < low ? low : value > high ? high : value;
}

extern "C" __global__ void k(long long* out, const int* xs, const int* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  out += 8 * i;
  unsigned a = x;
  unsigned b = y;
  out[0] = a + b < a ? 0xffffffffu : a + b;
  out[1] = a > b ? a - b : 0;
  out[2] = clamp((long long)x + y, -2147483648LL, 2147483647);
  out[3] = clamp((long long)x - y, -2147483648LL, 2147483647);
  out[4] = (short)clamp((short)x + (short)y, -32768, 32767);
  out[5] = (signed char)clamp((signed char)x - (signed char)y, -128, 127);
  out[6] = (unsigned char)clamp((unsigned char)x + (unsigned char)y, 0, 255);
  out[7] = (unsigned short)clamp((unsigned short)x - (unsigned short)y, 0, 65535);
}
