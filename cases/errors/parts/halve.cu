template <class T>
__device__ T halve(T x) {
  return x / 2;
}

#ifdef MISTAKE
template __device__ double halve(double);
#else
template __device__ float halve(float);
#endif
