__global__ void k(double* out, int floats) {
  extern __shared__ __align__(8) float pool[];
  volatile double* doubles = reinterpret_cast<double*>(pool + floats);
  *doubles = 7;
  *out = *doubles;
}
