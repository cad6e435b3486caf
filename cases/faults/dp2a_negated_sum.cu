extern "C" __global__ void k(unsigned* out, unsigned short a, unsigned short b) {
  *out = -(1u + a * 180 + b * 59);
}
