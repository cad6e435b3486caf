// Every value is loaded before the first is stored, so each needs a register of its own.
extern "C" __global__ void k(volatile int* out, const volatile int* in) {
  int held[100];
#pragma unroll
  for (int i = 0; i < 100; ++i) held[i] = in[i];
#pragma unroll
  for (int i = 0; i < 100; ++i) out[threadIdx.x % 2 * 100 + i] = held[i];
}
