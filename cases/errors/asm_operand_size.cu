__global__ void k(int* out) {
#ifdef MISTAKE
  asm volatile("st.u32 [%0], 1;" ::"r"(out));
#else
  asm volatile("st.u32 [%0], 1;" ::"l"(out));
#endif
}
