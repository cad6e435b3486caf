template <int... sizes>
__device__ void copy_each(unsigned char* to, const unsigned char* from) {
  ((memcpy(to, from, sizes), to += sizes + 1), ...);
}

extern "C" __global__ void k(unsigned char* out, const unsigned char* bytes) {
  unsigned i = threadIdx.x;
  out += 264 * i;
  copy_each<0, 1, 2, 3, 7, 9, 15, 17, 31, 33, 129>(out + i % 4, bytes + i);
}
