template <int id>
__device__ int offset = 100 * id;

template <class T, int id>
__device__ int exchange(T value) {
  __shared__ T slots[32];
  slots[threadIdx.x] = value;
  __syncthreads();
  return slots[threadIdx.x ^ id] + offset<id>;
}

extern "C" __global__ void k(int* out, const short* xs) {
  int i = threadIdx.x;
  short x = xs[i];
  out += 4 * i;
  out[0] = exchange<short, 1>(x);
  out[1] = exchange<short, 2>(~x);
  out[2] = exchange<signed char, 1>(x);
  out[3] = exchange<int, 31>(3 * x);
}
