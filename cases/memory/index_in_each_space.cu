__constant__ short constants[8] = {-300, 5, 7, -11, 13, 1700, -19, 23};
__device__ __noinline__ int at(const int* middle, int index) { return middle[index]; }

// `out` and `xs` point to the middle of their buffers.
extern "C" __global__ void k(int* out, const int* xs) {
  __shared__ int shared[64];
  int i = (int)threadIdx.x - 32;
  int x = xs[i];
  int local[4] = {x, ~x, x ^ 5, i};
  int* middle = shared + 32;
  middle[i] = x;
  __syncthreads();
  out += 5 * i;
  out[0] = middle[x >> 26];
  out[1] = (local + 2)[x >> 30];
  out[2] = (constants + 4)[x >> 29];
  out[3] = at(middle, ~i);
  out[4] = at(local + 2, (signed char)x >> 6);
}
