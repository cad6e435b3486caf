#include "parts/square.h"

__global__ void k(float* x) {
  *x = square(*x);
}
