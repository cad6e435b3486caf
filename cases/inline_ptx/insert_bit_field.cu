extern "C" __global__ void k(unsigned* words, unsigned long long* longs,
                             const unsigned long long* fields, const unsigned* starts,
                             const unsigned* lengths) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long field = fields[i];
  unsigned start = starts[i], length = lengths[i];
#ifdef KERNDIFF_HOST_BUILD
  for (unsigned bit = start; bit < start + length; ++bit, field >>= 1) {
    if (bit < 32) words[i] = (words[i] & ~(1u << bit)) | (field & 1) << bit;
    if (bit < 64) longs[i] = (longs[i] & ~(1ULL << bit)) | (field & 1) << bit;
  }
#else
  asm("bfi.b32 %0, %1, %0, %2, %3;"
      : "+r"(words[i])
      : "r"(unsigned(field)), "r"(start), "r"(length));
  asm("bfi.b64 %0, %1, %0, %2, %3;" : "+l"(longs[i]) : "l"(field), "r"(start), "r"(length));
#endif
}
