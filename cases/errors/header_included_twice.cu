#include "parts/point.h"
#include "parts/point.h"

__global__ void k(Point* point) {
  point->x = point->y;
}
