namespace ops {
template <class T, int Shift>
__global__ void shift(T* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += Shift;
}
}  // namespace ops
