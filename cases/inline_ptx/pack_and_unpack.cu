extern "C" __global__ void k(unsigned long long* out, const double* in) {
  double x = in[threadIdx.x];
#ifdef KERNDIFF_HOST_BUILD
  unsigned long long bits;
  memcpy(&bits, &x, sizeof bits);
  out[threadIdx.x] = bits >> 32 | (bits >> 16 & 0xffff) << 32 | bits << 48;
#else
  unsigned low, high;
  unsigned short first, second;
  asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "d"(x));
  asm("mov.b32 {%0, %1}, %2;" : "=h"(first), "=h"(second) : "r"(low));
  asm("mov.b32 %0, {%1, %2};" : "=r"(low) : "h"(second), "h"(first));
  asm("mov.b64 %0, {%1, %2};" : "=l"(out[threadIdx.x]) : "r"(high), "r"(low));
#endif
}
