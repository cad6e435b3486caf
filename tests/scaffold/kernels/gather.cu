__global__ void gather(float4* out, const float4* table, const int* which, unsigned count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = table[which[i]];
}
