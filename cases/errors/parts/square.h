#ifdef MISTAKE
__device__ float square(float x) {
#else
inline __device__ float square(float x) {
#endif
  return x * x;
}
