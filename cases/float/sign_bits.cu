extern "C" __global__ void k(double* out, const float* xs, const double* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  double y = ys[i];
  out += 9 * i;
  unsigned bits = __float_as_uint(x);
  out[0] = __uint_as_float(bits ^ 0x80000000u);
  out[1] = __uint_as_float(bits & 0x7fffffffu);
  out[2] = __uint_as_float(bits | 0x80000000u);
  out[3] = __uint_as_float(bits & 0xff800000u);
  out[4] = copysignf(2.5f, x);
  out[5] = copysignf(x, -1.0f);
  out[6] = copysign(y, isnan(x) ? 1.0 : (double)x);
  out[7] = __hiloint2double(__double2hiint(y) ^ (bits & 0x80000000u), __double2loint(y));
  out[8] = (int)bits < 0 ? 1 : 2;
}
