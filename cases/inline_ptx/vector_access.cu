extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  in += 4 * threadIdx.x;
  out += 4 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  for (int i = 0; i < 4; ++i) out[i] = in[7 - i];
#else
  unsigned a, b, c, d;
  asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4 + 16];"
      : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
      : "l"(__cvta_generic_to_global(in)));
  asm volatile("st.global.cs.v2.u32 [%0], {%1, %2}; st.global.wt.v2.u32 [%0 + 8], {%3, %4};"
               :
               : "l"(__cvta_generic_to_global(out)), "r"(d), "r"(c), "r"(b), "r"(a)
               : "memory");
#endif
}
