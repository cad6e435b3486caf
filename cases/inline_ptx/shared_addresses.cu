extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int written_in_ptx[64];
  __shared__ int read_in_ptx[64];
  int x = in[threadIdx.x];
  int byte;
  read_in_ptx[threadIdx.x] = ~x;
#ifdef KERNDIFF_HOST_BUILD
  written_in_ptx[threadIdx.x] = x;
  __syncthreads();
  byte = (signed char)(read_in_ptx[threadIdx.x ^ 33] >> 16);
#else
  unsigned to = __cvta_generic_to_shared(&written_in_ptx[threadIdx.x]);
  unsigned from = __cvta_generic_to_shared(&read_in_ptx[threadIdx.x ^ 33]);
  asm volatile("st.shared.b32 [%0], %1;" : : "r"(to), "r"(x) : "memory");
  __syncthreads();
  asm volatile("ld.shared.s8 %0, [%1 + 2];" : "=r"(byte) : "r"(from) : "memory");
#endif
  out[2 * threadIdx.x] = written_in_ptx[63 - threadIdx.x];
  out[2 * threadIdx.x + 1] = byte;
}
