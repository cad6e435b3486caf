#ifndef MISTAKE
#define M_PI 3.14159265358979323846
#endif

__global__ void k(double* angle) {
  *angle *= M_PI / 180;
}
