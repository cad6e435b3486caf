extern "C" __global__ void k(unsigned char* out, const int* ns, const long long* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int n = ns[i];
  long long y = ys[i];
  out += 12 * i;
  int large = 16777216 + n;
  out[0] = large == 16777216.0f;
  out[1] = large > 16777218.0f;
  out[2] = large < 16777217.0;
  out[3] = n < 1.5f;
  out[4] = n >= -2.5;
  out[5] = n == 0.5f;
  out[6] = n != -0.0f;
  out[7] = (unsigned)n > -1.0f;
  out[8] = (unsigned)n >= 4294967296.0f;
  out[9] = (int)(y >> 32) < 2147483648.0f;
  out[10] = y >= 9223372036854775808.0;
  out[11] = (unsigned char)y <= 254.5f;
}
