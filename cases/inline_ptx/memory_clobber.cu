__device__ void triple(unsigned* cell) {
#ifdef KERNDIFF_HOST_BUILD
  *cell = *cell * 3 + 1;
#else
  asm volatile("{ .reg .u32 x; ld.u32 x, [%0]; mad.lo.u32 x, x, 3, 1; st.u32 [%0], x; }"
               :
               : "l"(cell)
               : "memory");
#endif
}

extern "C" __global__ void k(unsigned* out, unsigned* cells, const unsigned* in) {
  unsigned x = in[threadIdx.x];
  unsigned local = x;
  triple(&local);
  out[2 * threadIdx.x] = local;

  unsigned* cell = cells + threadIdx.x;
  *cell = ~x;
  triple(cell);
  out[2 * threadIdx.x + 1] = *cell;
  *cell = x + 9;
}
