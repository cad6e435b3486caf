extern "C" __global__ void k(unsigned* out, const float* floats, const double* doubles,
                             const unsigned* choices) {
  unsigned choice = choices[threadIdx.x];
  out[2 * threadIdx.x] = __match_any_sync(0xffffffff, floats[choice]);
  out[2 * threadIdx.x + 1] = __match_any_sync(0xffffffff, doubles[choice]);
}
