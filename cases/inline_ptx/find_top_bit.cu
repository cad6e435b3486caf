#ifdef KERNDIFF_HOST_BUILD
int top_bit(unsigned long long x) {
  int place = -1;
  for (; x != 0; x >>= 1) ++place;
  return place;
}
#endif

extern "C" __global__ void k(int* out, const long long* in) {
  long long wide = in[threadIdx.x];
  int word = wide;
  out += 5 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  out[0] = top_bit(unsigned(word));
  out[1] = top_bit(word < 0 ? ~word : word);
  out[2] = top_bit(wide);
  out[3] = top_bit(wide < 0 ? ~wide : wide);
  out[4] = word == 0 ? -1 : 31 - out[0];
#else
  asm("bfind.u32 %0, %1;" : "=r"(out[0]) : "r"(word));
  asm("bfind.s32 %0, %1;" : "=r"(out[1]) : "r"(word));
  asm("bfind.u64 %0, %1;" : "=r"(out[2]) : "l"(wide));
  asm("bfind.s64 %0, %1;" : "=r"(out[3]) : "l"(wide));
  asm("bfind.shiftamt.u32 %0, %1;" : "=r"(out[4]) : "r"(word));
#endif
}
