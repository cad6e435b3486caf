template <class T>
__global__ void k(T* out) {
#ifdef MISTAKE
  extern __shared__ T tile[];
#else
  extern __shared__ __align__(8) char tile[];
#endif
  *out = reinterpret_cast<T*>(tile)[threadIdx.x];
}

template __global__ void k(int*);
template __global__ void k(double*);
