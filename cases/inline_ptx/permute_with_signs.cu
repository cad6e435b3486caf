__device__ unsigned permute(unsigned low, unsigned high, unsigned selectors) {
  unsigned result = 0;
#ifdef KERNDIFF_HOST_BUILD
  for (int place = 0; place < 4; ++place, selectors >>= 4) {
    unsigned byte = (selectors & 4 ? high : low) >> 8 * (selectors & 3) & 255;
    if (selectors & 8) byte = byte < 128 ? 0 : 255;
    result |= byte << 8 * place;
  }
#else
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selectors));
#endif
  return result;
}

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  in += 3 * threadIdx.x;
  out[2 * threadIdx.x] = permute(in[0], in[1], in[2]);
  out[2 * threadIdx.x + 1] = permute(in[0], in[1], 0xe691);
}
