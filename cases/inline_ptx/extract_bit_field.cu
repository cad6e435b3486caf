#ifdef KERNDIFF_HOST_BUILD
unsigned long long field(unsigned long long x, unsigned width, bool is_signed, unsigned start,
                         unsigned length) {
  bool sign = is_signed && length > 0 && (x >> min(start + length - 1, width - 1) & 1);
  unsigned long long result = 0;
  for (unsigned i = 0; i < width; ++i) {
    result |= (i < length && start + i < width ? x >> (start + i) & 1 : sign) << i;
  }
  return result;
}
#endif

extern "C" __global__ void k(unsigned long long* out, const unsigned long long* in,
                             const unsigned* starts, const unsigned* lengths) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = in[i];
  unsigned start = starts[i], length = lengths[i];
  out += 4 * i;
#ifdef KERNDIFF_HOST_BUILD
  for (int form = 0; form < 4; ++form) {
    out[form] = field(x, form < 2 ? 32 : 64, form % 2, start, length);
  }
#else
  unsigned word;
  asm("bfe.u32 %0, %1, %2, %3;" : "=r"(word) : "r"(unsigned(x)), "r"(start), "r"(length));
  out[0] = word;
  asm("bfe.s32 %0, %1, %2, %3;" : "=r"(word) : "r"(unsigned(x)), "r"(start), "r"(length));
  out[1] = word;
  asm("bfe.u64 %0, %1, %2, %3;" : "=l"(out[2]) : "l"(x), "r"(start), "r"(length));
  asm("bfe.s64 %0, %1, %2, %3;" : "=l"(out[3]) : "l"(x), "r"(start), "r"(length));
#endif
}
