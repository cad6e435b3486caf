#ifndef KERNDIFF_HOST_BUILD
#include <cuda/std/complex>
#endif

extern "C" __global__ void k(double* out, const double* parts, const unsigned char* choices) {
  unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  choices += 4 * thread;
  out += 7 * thread;
  double a = parts[choices[0]], b = parts[choices[1]], c = parts[choices[2]], d = parts[choices[3]];
#ifdef KERNDIFF_HOST_BUILD
  double real = a * c - b * d, imaginary = a * d + b * c;
  if (isnan(real) && isnan(imaginary)) {
    // Annex G of C recovers infinities. The host's product may be fused, so it serves only here.
    __complex__ double left = {a, b}, right = {c, d}, product = left * right;
    real = __real__ product;
    imaginary = __imag__ product;
  }
  double results[6] = {a + c, b - d, real, imaginary, -3 * a - c, -3 * b - d};
  for (int i = 0; i < 6; ++i) out[i] = results[i];
  out[6] = isinf(a) ? fabs(a) : isinf(b) ? fabs(b) : a * a + b * b;
#else
  cuda::std::complex<double> x(a, b), y(c, d);
  cuda::std::complex<double> results[3] = {x + conj(y), x * y, -x * 3.0 - y};
  for (int i = 0; i < 3; ++i) {
    out[2 * i] = results[i].real();
    out[2 * i + 1] = results[i].imag();
  }
  out[6] = norm(x);
#endif
}
