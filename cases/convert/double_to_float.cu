extern "C" __global__ void k(float* out, const double* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = xs[i];
  out += 4 * i;
  out[0] = (float)x;
  out[1] = __double2float_rz(x);
  out[2] = __double2float_ru(x);
  out[3] = __double2float_rd(x);
}
