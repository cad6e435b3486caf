namespace filters {

template <class T, int Width>
__global__ void box(T* out, const T* x) {
  static_assert(Width % 2 == 1, "a box has a middle");
  T sum = 0;
  for (int offset = 0; offset < Width; ++offset) {
    sum += x[threadIdx.x + offset];
  }
  out[threadIdx.x] = sum;
}

}  // namespace filters
