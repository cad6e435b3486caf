__device__ __forceinline__ unsigned common_divisor(unsigned a, unsigned b) {
#ifdef KERNDIFF_HOST_BUILD
  return b == 0 ? a : common_divisor(b, a % b);
#else
  asm(R"({
        .reg .pred finished;
        .reg .u32 rest;
      again:
        setp.eq.u32 finished, %1, 0;
        @finished bra done;
        rem.u32 rest, %0, %1;
        mov.u32 %0, %1;
        mov.u32 %1, rest;
        bra again;
      done:
      })"
      : "+r"(a), "+r"(b));
  return a;
#endif
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  unsigned x = xs[threadIdx.x];
  out[2 * threadIdx.x] = common_divisor(x, ys[threadIdx.x]);
  out[2 * threadIdx.x + 1] = common_divisor(720720, x);
}
