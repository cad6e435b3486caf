extern "C" __global__ void k(double* out, const long long* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  long long x = xs[i];
  out += 10 * i;
  out[0] = __ll2double_rn(x);
  out[1] = __ll2double_rz(x);
  out[2] = __ll2double_ru(x);
  out[3] = __ll2double_rd(x);
  out[4] = __ull2double_rn(x);
  out[5] = __ull2double_rz(x);
  out[6] = __ull2double_ru(x);
  out[7] = __ull2double_rd(x);
  out[8] = __int2double_rn(x);
  out[9] = __uint2double_rn(x);
}
