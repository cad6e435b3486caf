extern "C" __global__ void k(int* out, const signed char* in) {
  *out = in[0] * in[0] - in[1] * 255;
}
