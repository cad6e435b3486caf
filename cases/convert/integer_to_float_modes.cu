extern "C" __global__ void k(float* out, const long long* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  long long x = xs[i];
  out += 16 * i;
  out[0] = __int2float_rn(x);
  out[1] = __int2float_rz(x);
  out[2] = __int2float_ru(x);
  out[3] = __int2float_rd(x);
  out[4] = __uint2float_rn(x);
  out[5] = __uint2float_rz(x);
  out[6] = __uint2float_ru(x);
  out[7] = __uint2float_rd(x);
  out[8] = __ll2float_rn(x);
  out[9] = __ll2float_rz(x);
  out[10] = __ll2float_ru(x);
  out[11] = __ll2float_rd(x);
  out[12] = __ull2float_rn(x);
  out[13] = __ull2float_rz(x);
  out[14] = __ull2float_ru(x);
  out[15] = __ull2float_rd(x);
}
