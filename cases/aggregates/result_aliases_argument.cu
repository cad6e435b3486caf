struct Matrix { unsigned at[3][3]; };
__device__ Matrix transposed(const Matrix& from) {
  Matrix to;
  for (int n = 0; n < 9; ++n) to.at[n / 3][n % 3] = from.at[n % 3][n / 3];
  return to;
}
__device__ __noinline__ Matrix shifted(const Matrix& from, const Matrix& other) {
  Matrix to;
  for (int n = 0; n < 9; ++n) {
    to.at[n / 3][n % 3] = from.at[(n + 1) % 3][n / 3] - 2 * other.at[n % 3][n / 3];
  }
  return to;
}

extern "C" __global__ void k(Matrix* out, const Matrix* others) {
  int i = threadIdx.x;
  out[i] = transposed(out[i]);
  Matrix local = out[i];
  local = shifted(local, others[i]);
  local = shifted(local, local);
  out[i] = shifted(out[i], local);
}
