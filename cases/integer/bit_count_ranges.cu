extern "C" __global__ void k(int* out, const unsigned long long* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  out += 13 * i;
  unsigned word = x;
  out[0] = __clz(word) >> 5;
  out[1] = __clzll(x) == 64;
  out[2] = __clz((unsigned char)x) - 24;
  out[3] = __clz((short)x);
  out[4] = __clzll(word);
  out[5] = 31 - __clz(word | 1);
  out[6] = word ? __ffs(word) - 1 : 32;
  out[7] = __ffsll(x << 32) & 63;
  out[8] = __popc(word) & 32;
  out[9] = __popcll((long long)(int)word);
  out[10] = __popc(~word) == 1;
  out[11] = __clz(__brev(word));
  out[12] = __brev(word & 0xff) >> 24;
}
