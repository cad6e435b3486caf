struct Match {
  unsigned char low_byte;
  unsigned index;
};

__global__ void k(Match* matches, unsigned* size, const unsigned* x) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (x[i] % 3 == 0) matches[atomicAdd(size, 1)] = Match{static_cast<unsigned char>(x[i]), i};
}
