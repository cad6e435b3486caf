extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  unsigned x[4], y[4], sum[5];
  // With words from -2 to 1, many carries go on through the next word.
  for (int i = 0; i < 4; ++i) {
    x[i] = xs[4 * threadIdx.x + i] - 2;
    y[i] = ys[4 * threadIdx.x + i] - 2;
  }
#ifdef KERNDIFF_HOST_BUILD
  unsigned long long carry = 0;
  for (int i = 0; i < 4; ++i, carry >>= 32) sum[i] = carry = carry + x[i] + y[i];
  sum[4] = carry;
#else
  asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum[0]) : "r"(x[0]), "r"(y[0]));
  asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum[1]) : "r"(x[1]), "r"(y[1]));
  asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum[2]) : "r"(x[2]), "r"(y[2]));
  asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum[3]) : "r"(x[3]), "r"(y[3]));
  asm volatile("addc.u32 %0, 0, 0;" : "=r"(sum[4]));
#endif
  for (int i = 0; i < 5; ++i) out[5 * threadIdx.x + i] = sum[i];
}
