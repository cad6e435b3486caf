// Threads that run in step would give the right values without any barrier.
__device__ void dawdle(bool is_slow) {
#pragma unroll 1
  for (int n = 0; is_slow && n < 16; ++n) __nanosleep(100);
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  out += 2 * i;
  __shared__ unsigned slots[64];
  dawdle(i >= 32);
  slots[i] = x;
  __syncthreads();
  dawdle(i >= 32);
  out[0] = slots[i ^ 32];
  __syncthreads();
  slots[i] = ~x;
  dawdle(i < 32);
  slots[i] += 5;
  __syncthreads();
  out[1] = slots[63 - i];
}
