#ifdef MISTAKE
#define LINKAGE "C"
#else
#define LINKAGE "C++"
#endif

extern LINKAGE __global__ void k(int* out) { *out = 1; }
extern LINKAGE __global__ void k(float* out) { *out = 1; }
