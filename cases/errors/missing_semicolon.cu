__global__ void k(int* out) {
#ifdef MISTAKE
  out[0] = 1
#else
  out[0] = 1;
#endif
}
