extern "C" __global__ void k(long long* out, const long long* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  long long x = xs[i];
  out += 11 * i;
  unsigned long long u = x;
  out[0] = x / 3;
  out[1] = x / -10;
  out[2] = x % 1000000007;
  out[3] = x / 4294967296LL;
  out[4] = x % 4294967296LL;
  out[5] = x / (-9223372036854775807LL - 1);
  out[6] = u / 7;
  out[7] = u / 14;
  out[8] = u % 4294967297ULL;
  out[9] = u / 0x8000000000000001ULL;
  out[10] = u % 0xffffffffffffffffULL;
}
