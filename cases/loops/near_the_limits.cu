extern "C" __global__ void k(unsigned* out, const int* xs, const int* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  out += 4 * i;
  constexpr int highest = 0x7fffffff;
  constexpr int lowest = -highest - 1;
  unsigned up = 0;
  for (int n = highest - x; n < highest - y; ++n) up = up * 3 + n;
  unsigned down = 0;
  for (int n = lowest + x; n > lowest + y; --n) down = down * 3 + n;
  unsigned across = 0;
  for (unsigned n = 0x7ffffff8u + x; n <= 0x7ffffff8u + y; ++n) across = across * 3 + n;
  unsigned strides = 0;
  for (int n = lowest + x; n < highest - (1 << 28); n += (1 << 28) - y) ++strides;
  out[0] = up;
  out[1] = down;
  out[2] = across;
  out[3] = strides;
}
