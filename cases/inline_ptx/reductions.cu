extern "C" __global__ void k(int* cells, const int* in) {
  int x = in[blockIdx.x * blockDim.x + threadIdx.x];
#ifdef KERNDIFF_HOST_BUILD
  cells[0] = unsigned(cells[0]) + x;
  cells[1] = min(cells[1], x);
  cells[2] = min(unsigned(cells[2]), unsigned(x));
  cells[3] = max(cells[3], x);
  cells[4] ^= x;
  cells[5] = (cells[5] + 1) % 50;
#else
  asm volatile(R"(red.global.add.u32 [%0], %1;
                  red.global.min.s32 [%0 + 4], %1;
                  red.global.min.u32 [%0 + 8], %1;
                  red.global.max.s32 [%0 + 12], %1;
                  red.global.xor.b32 [%0 + 16], %1;
                  red.global.inc.u32 [%0 + 20], 49;)"
               :
               : "l"(__cvta_generic_to_global(cells)), "r"(x)
               : "memory");
#endif
}
