extern "C" __global__ void __launch_bounds__(32) k(int* out) {
  out[threadIdx.x % 32] = 1;
}
