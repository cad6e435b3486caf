#ifdef MISTAKE
#define SCOPE(text) text
#else
#define SCOPE(text) "{" text "}"
#endif
#define CLEAR_HIGH(x) \
  asm(SCOPE(".reg .b16 low; cvt.u16.u32 low, %0; cvt.u32.u16 %0, low;") : "+r"(x))

__global__ void k(int* x) {
  CLEAR_HIGH(x[0]);
  CLEAR_HIGH(x[1]);
}
