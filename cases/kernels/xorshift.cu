extern "C" __global__ void k(double* out, unsigned long long* states, int draws) {
  unsigned long long state = states[threadIdx.x];
  for (int draw = 0; draw < draws; ++draw) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    out[draw * blockDim.x + threadIdx.x] = (state >> 11) * 0x1p-53;
  }
  states[threadIdx.x] = state;
}
