__global__ void k(int* out) {
#ifdef MISTAKE
  __shared__ int total = 0;
#else
  __shared__ int total;
#endif
  total = *out;
  *out = total + 1;
}
