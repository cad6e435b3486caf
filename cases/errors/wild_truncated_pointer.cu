#ifdef MISTAKE
typedef unsigned Handle;
#else
typedef unsigned long long Handle;
#endif

__global__ void k(int* out) {
  volatile Handle handle = reinterpret_cast<unsigned long long>(out);
  *reinterpret_cast<int*>(static_cast<unsigned long long>(handle)) = 7;
}
