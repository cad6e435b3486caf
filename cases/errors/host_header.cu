#ifdef MISTAKE
#include <vector>
#endif

__global__ void k(int* out) {
  *out = 1;
}
