extern "C" __global__ void k(uint2* records, unsigned* count, const unsigned* in) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (in[i] % 2 == 0) records[atomicAdd(count, 1)] = make_uint2(in[i], i);
}
