template <class Real>
__device__ constexpr Real harmonic(int terms) {
  Real sum = 0;
  for (int term = 1; term <= terms; ++term) sum += Real(1) / term;
  return sum;
}

extern "C" __global__ void k(double* out) {
  constexpr double values[] = {
      harmonic<float>(100),
      harmonic<double>(100),
      16777216.0f + 1.0f + 1.0f,
      0x1p-126f / 3,
      0x1p-1022 / 3,
      (float)0x1.000001p0,
      (float)0x1.0000010000001p0,
      (float)0x8000008000000001ULL,
      (double)0x7fffffffffffffffLL,
      (double)(unsigned long long)1.8e19,
      (double)(int)-2.999f,
      -0.0f + 0.0f,
      -0.0 * 5,
  };
#pragma unroll
  for (int n = 0; n < 13; ++n) out[n] = values[n];
}
