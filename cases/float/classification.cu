extern "C" __global__ void k(unsigned char* out, const REAL* xs) {
  int i = threadIdx.x;
  REAL x = xs[i];
  out += 12 * i;
  const REAL infinity = __int_as_float(0x7f800000);
  out[0] = isnan(x);
  out[1] = isinf(x) != 0;
  out[2] = isfinite(x);
  out[3] = !isnan(x) && signbit(x);
  out[4] = fabs(x) == infinity;
  out[5] = !(fabs(x) < infinity);
  out[6] = fabs(x) > 0;
  out[7] = fabs(x) < 0;
  out[8] = x - x == 0;
  out[9] = x * x >= 0;
  out[10] = isnan(sqrt(x));
  out[11] = fabs(x) < REAL(sizeof x == 4 ? 0x1p-126 : 0x1p-1022);
}
