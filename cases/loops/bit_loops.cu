extern "C" __global__ void k(int* out, const WORD* xs) {
  int i = threadIdx.x;
  WORD x = xs[i];
  out += 5 * i;
  // The later threads put the lowest set bit in each place.
  if (i >= 64) x = (x | 1) << i % (8 * sizeof x);
  int ones = 0;
  for (WORD rest = x; rest != 0; rest &= rest - 1) ++ones;
  int length = 0;
  for (WORD rest = x; rest != 0; rest >>= 1) ++length;
  int logarithm = 0;
  for (WORD rest = x; rest >>= 1;) ++logarithm;
  int to_clear = 0;
  for (WORD rest = x; rest != 0; rest <<= 1) ++to_clear;
  int trailing = 0;
  while (trailing < 8 * (int)sizeof(WORD) && !(x >> trailing & 1)) ++trailing;
  out[0] = ones;
  out[1] = length;
  out[2] = logarithm;
  out[3] = to_clear;
  out[4] = trailing;
}
