extern "C" __global__ void k(unsigned short* shorts, unsigned* ints, unsigned long long* longs,
                             float* floats, double* doubles) {
  int i = threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  shorts[i] = 7 - shorts[i];
  ints[i] = -70000 - ints[i];
  longs[i] = 0x123456789abcdef0 - longs[i];
  floats[i] = 1.5f - floats[i];
  doubles[i] = 0.1 - doubles[i];
#else
  asm("sub.u16 %0, %2, %1;" : "=h"(shorts[i]) : "h"(shorts[i]), "n"(7));
  asm("sub.u32 %0, %2, %1;" : "=r"(ints[i]) : "r"(ints[i]), "n"(-70000));
  asm("sub.u64 %0, %2, %1;" : "=l"(longs[i]) : "l"(longs[i]), "n"(0x123456789abcdef0));
  asm("sub.rn.f32 %0, %2, %1;" : "=f"(floats[i]) : "f"(floats[i]), "f"(1.5f));
  asm("sub.rn.f64 %0, %2, %1;" : "=d"(doubles[i]) : "d"(doubles[i]), "d"(0.1));
#endif
}
