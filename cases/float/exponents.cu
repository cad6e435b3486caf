extern "C" __global__ void k(double* out, const double* xs, const int* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = xs[i];
  int n = ns[i];
  int exponent;
  double fraction = frexp(x, &exponent);
  out += 7 * i;
  out[0] = fraction;
  out[1] = isfinite(x) ? exponent : 0;
  out[2] = ldexp(x, n);
  out[3] = scalbn(x, n / 32);
  out[4] = logb(x);
  out[5] = nextafter(x, (double)n);
  out[6] = copysign((double)n, isnan(x) ? 1.0 : x);
}
