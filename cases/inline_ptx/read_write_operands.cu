extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned x = in[2 * threadIdx.x];
  unsigned y = in[2 * threadIdx.x + 1];
  unsigned a = x;
  unsigned b = x;
  for (int round = 0; round < 3; ++round) {
#ifdef KERNDIFF_HOST_BUILD
    a += y;
    b = b * 5 + a;
#else
    asm("add.u32 %0, %0, %2; mad.lo.u32 %1, %1, 5, %0;" : "+r"(a), "+r"(b) : "r"(y));
#endif
  }
  out += 3 * threadIdx.x;
  out[0] = a;
  out[1] = b;
  out[2] = x;
}
