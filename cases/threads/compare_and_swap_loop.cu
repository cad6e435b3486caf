template <class Word>
__device__ void multiply(Word* product, unsigned long long factor) {
  Word seen = 0;
  Word assumed;
  do {
    assumed = seen;
    seen = atomicCAS(product, assumed, (Word)(assumed * factor));
  } while (seen != assumed);
}

extern "C" __global__ void k(unsigned short* narrow, unsigned* middle, unsigned long long* wide,
                             const unsigned long long* in) {
  unsigned long long factor = in[blockIdx.x * blockDim.x + threadIdx.x] | 1;
  multiply(&narrow[threadIdx.x % 2], factor);
  multiply(middle, factor);
  multiply(wide, factor);
}
