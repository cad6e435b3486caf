extern "C" __device__ int triple(int value) {
  return 3 * value;
}
