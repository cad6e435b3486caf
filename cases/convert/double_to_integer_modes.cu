extern "C" __global__ void k(long long* out, const double* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = xs[i];
  out += 16 * i;
  out[0] = __double2int_rn(x);
  out[1] = __double2int_rz(x);
  out[2] = __double2int_ru(x);
  out[3] = __double2int_rd(x);
  out[4] = __double2uint_rn(x);
  out[5] = __double2uint_rz(x);
  out[6] = __double2uint_ru(x);
  out[7] = __double2uint_rd(x);
  out[8] = __double2ll_rn(x);
  out[9] = __double2ll_rz(x);
  out[10] = __double2ll_ru(x);
  out[11] = __double2ll_rd(x);
  out[12] = __double2ull_rn(x);
  out[13] = __double2ull_rz(x);
  out[14] = __double2ull_ru(x);
  out[15] = __double2ull_rd(x);
}
