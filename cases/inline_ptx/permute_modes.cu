// `source` is the byte that goes to place `i` when the selector's low bits are `s`.
#ifdef KERNDIFF_HOST_BUILD
#define PERMUTE(result, mode, source)                                   \
  result = 0;                                                           \
  for (int i = 0, s = in[2] % 4; i < 4; ++i) {                          \
    result |= (in[(source) / 4] >> 8 * ((source) % 4) & 255) << 8 * i;  \
  }
#else
#define PERMUTE(result, mode, source) \
  asm("prmt.b32." mode " %0, %1, %2, %3;" : "=r"(result) : "r"(in[0]), "r"(in[1]), "r"(in[2]))
#endif

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  in += 3 * threadIdx.x;
  out += 6 * threadIdx.x;
  PERMUTE(out[0], "f4e", s + i);
  PERMUTE(out[1], "b4e", (8 + s - i) % 8);
  PERMUTE(out[2], "rc8", s);
  PERMUTE(out[3], "ecl", max(s, i));
  PERMUTE(out[4], "ecr", min(s, i));
  PERMUTE(out[5], "rc16", s % 2 * 2 + i % 2);
}
