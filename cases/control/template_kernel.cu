namespace filters {
template <class T, int Taps>
__global__ void box(T* out, const T* in) {
  T sum = 0;
  for (int tap = 0; tap < Taps; ++tap) sum += in[threadIdx.x + tap];
  out[threadIdx.x] = sum;
}
template __global__ void box<int, 3>(int*, const int*);
template __global__ void box<int, 5>(int*, const int*);
}
