#ifdef MISTAKE
__global__ void k(const float* out) {
#else
__global__ void k(float* out) {
#endif
  *out = 1;
}
