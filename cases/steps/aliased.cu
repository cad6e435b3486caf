// Each store must be seen by the next load, since the pointers may be one.
template <int Scale>
__global__ void update(int* a, int* b) {
  const int i = threadIdx.x;
  a[i] += 1;
  b[i] *= Scale;
  a[i] += b[i];
}
