extern "C" __global__ void k(unsigned* out, const unsigned char* xs, const unsigned char* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned char x = xs[i];
  unsigned char y = ys[i];
  out += 4 * i;
  unsigned up = 0;
  for (unsigned char n = x; n != y; ++n) up = up * 3 + n;
  unsigned odd_steps = 0;
  for (unsigned char n = x; n != y; n += 7) ++odd_steps;
  unsigned down = 0;
  for (signed char n = x; n != (signed char)y; n = n - 1) down += n;
  unsigned until_negative = 0;
  for (short n = 128 * x; n >= 0; n += 1000 + y) ++until_negative;
  out[0] = up;
  out[1] = odd_steps;
  out[2] = down;
  out[3] = until_negative;
}
