extern "C" __global__ void k(int* out, const long long* in) {
  long long wide = in[threadIdx.x];
  int word = wide;
  out += 6 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  out[0] = max(-128, min(word, 127));
  out[1] = max(0, min(word, 255));
  out[2] = min(unsigned(word), 32767u);
  out[3] = max(word, 0);
  out[4] = max(-0x80000000LL, min(wide, 0x7fffffffLL));
  out[5] = min((unsigned long long)wide, 0xffffffffULL);
#else
  asm("cvt.sat.s8.s32 %0, %1;" : "=r"(out[0]) : "r"(word));
  asm("cvt.sat.u8.s32 %0, %1;" : "=r"(out[1]) : "r"(word));
  asm("cvt.sat.s16.u32 %0, %1;" : "=r"(out[2]) : "r"(word));
  asm("cvt.sat.u32.s32 %0, %1;" : "=r"(out[3]) : "r"(word));
  asm("cvt.sat.s32.s64 %0, %1;" : "=r"(out[4]) : "l"(wide));
  asm("cvt.sat.u32.u64 %0, %1;" : "=r"(out[5]) : "l"(wide));
#endif
}
