extern "C" __global__ void k(unsigned long long* out, const unsigned long long* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  out += 8 * i;
  out[0] = __popc(x);
  out[1] = __popcll(x);
  out[2] = __clz(x);
  out[3] = __clzll(x);
  out[4] = __ffs(x);
  out[5] = __ffsll(x);
  out[6] = __brev(x);
  out[7] = __brevll(x);
}
