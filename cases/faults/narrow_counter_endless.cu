// The increment is done in int and then narrowed, so the loop ends after one round.
extern "C" __global__ void k(int* out) {
  if (blockIdx.x == 0) {
    for (short n = 32767; n != -32768; ++n) {}
    *out = 1;
  }
}
