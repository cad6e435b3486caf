#include <tile.h>

__global__ void k(int* out) {
  *out = TILE;
}
