#ifdef MISTAKE
__device__ int square(int x) { return x * x; }
#else
__device__ constexpr int square(int x) { return x * x; }
#endif

__device__ int area = square(4);
