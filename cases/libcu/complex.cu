#ifndef KERNDIFF_HOST_BUILD
#include <cuda/std/complex>
#endif

extern "C" __global__ void k(double* out, const int* in) {
  in += 4 * threadIdx.x;
  out += 7 * threadIdx.x;
  // Odd parts are never zero, whose sign would depend on the formula.
  int a = 2 * in[0] - 4001, b = 2 * in[1] - 4001, c = 2 * in[2] - 4001, d = 2 * in[3] - 4001;
#ifdef KERNDIFF_HOST_BUILD
  int parts[6] = {a + c, b - d, a * c - b * d, a * d + b * c, -3 * a - c, -3 * b - d};
  for (int i = 0; i < 6; ++i) out[i] = parts[i];
  out[6] = a * a + b * b;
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
