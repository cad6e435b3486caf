extern "C" __device__ void drain(char* out, char* stage) {
  ((unsigned*)out)[threadIdx.x] = ((unsigned*)stage)[threadIdx.x ^ 1];
}
