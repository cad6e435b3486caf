extern "C" __global__ void k(int* out, const int* xs, const int* ys, const int* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i], y = ys[i], z = zs[i];
  out += 3 * i;
#ifdef KERNDIFF_HOST_BUILD
  auto saturated = [](long long exact) { return max(-0x80000000LL, min(exact, 0x7fffffffLL)); };
  out[0] = saturated((long long)x + y);
  out[1] = saturated((long long)x - y);
  out[2] = saturated(((long long)x * y >> 32) + z);
#else
  asm("add.sat.s32 %0, %1, %2;" : "=r"(out[0]) : "r"(x), "r"(y));
  asm("sub.sat.s32 %0, %1, %2;" : "=r"(out[1]) : "r"(x), "r"(y));
  asm("mad.hi.sat.s32 %0, %1, %2, %3;" : "=r"(out[2]) : "r"(x), "r"(y), "r"(z));
#endif
}
