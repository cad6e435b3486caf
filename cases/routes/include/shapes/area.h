#include "side.h"

__device__ inline int area(int size) {
  return side(size) * side(size);
}
