__device__ __forceinline__ unsigned scramble(unsigned x) {
#ifdef KERNDIFF_HOST_BUILD
  unsigned outer = x >> 7;
  x ^= x << 9;
  return x + outer;
#else
  asm(R"({
        .reg .b32 t;
        shr.u32 t, %0, 7;
        {
          .reg .b32 t;
          shl.b32 t, %0, 9;
          xor.b32 %0, %0, t;
        }
        add.u32 %0, %0, t;
      })"
      : "+r"(x));
  return x;
#endif
}

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  out[threadIdx.x] = scramble(scramble(in[threadIdx.x]) - scramble(threadIdx.x));
}
