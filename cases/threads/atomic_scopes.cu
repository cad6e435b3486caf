extern "C" __global__ void k(unsigned* per_block, unsigned long long* whole, const unsigned* in) {
  unsigned x = in[blockIdx.x * blockDim.x + threadIdx.x];
  per_block += 5 * blockIdx.x;
  atomicAdd_block(&per_block[0], x);
  atomicXor_block(&per_block[1], x);
  atomicMax_block(&per_block[2], x);
  atomicMin_block((int*)&per_block[3], (int)x);
  atomicOr_block(&per_block[4], 1u << x % 29 & x);
  unsigned long long wide = x * 0x9e3779b97f4a7c15;
  atomicAdd_system(&whole[0], wide);
  atomicXor_system(&whole[1], wide);
  atomicMax_system(&whole[2], wide);
  atomicMin_system((long long*)&whole[3], (long long)wide);
}
