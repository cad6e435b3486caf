extern "C" __global__ void k(unsigned* out, const int* xs, const int* ys) {
  int x = xs[threadIdx.x], y = ys[threadIdx.x];
  unsigned rest = 0x12345678;
  out += 4 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  auto packed = [=](int bits, int lowest) {
    int mask = (1 << bits) - 1;
    auto clamped = [=](int value) -> unsigned { return max(lowest, min(value, lowest + mask)); };
    return (clamped(x) & mask) << bits | (clamped(y) & mask);
  };
  out[0] = packed(16, -32768);
  out[1] = packed(16, 0);
  out[2] = rest << 16 | packed(8, -128);
  out[3] = rest << 16 | packed(8, 0);
#else
  asm("cvt.pack.sat.s16.s32 %0, %1, %2;" : "=r"(out[0]) : "r"(x), "r"(y));
  asm("cvt.pack.sat.u16.s32 %0, %1, %2;" : "=r"(out[1]) : "r"(x), "r"(y));
  asm("cvt.pack.sat.s8.s32.b32 %0, %1, %2, %3;" : "=r"(out[2]) : "r"(x), "r"(y), "r"(rest));
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(out[3]) : "r"(x), "r"(y), "r"(rest));
#endif
}
