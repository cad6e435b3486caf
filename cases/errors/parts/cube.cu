#include "square.h"

__device__ float cube(float x) {
  return x * square(x);
}
