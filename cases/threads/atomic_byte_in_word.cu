extern "C" __global__ void k(unsigned* bytes, const unsigned char* in) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned* word = &bytes[i % 64 / 4];
  unsigned shift = i % 4 * 8;
  unsigned seen = 0;
  unsigned assumed;
  do {
    assumed = seen;
    unsigned sum = min((assumed >> shift & 255) + in[i], 255u);
    seen = atomicCAS(word, assumed, (assumed & ~(255u << shift)) | sum << shift);
  } while (seen != assumed);
}
