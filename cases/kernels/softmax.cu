extern "C" __global__ void k(float* out, float* maxima, const float* in, int columns) {
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;
  float largest = in[0];
#pragma unroll 1
  for (int i = threadIdx.x; i < columns; i += 32) largest = fmaxf(largest, in[i]);
  for (int flip = 16; flip > 0; flip /= 2) {
    largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, flip));
  }
  maxima[blockIdx.x * 32 + threadIdx.x] = largest;
  float sum = 0;
#pragma unroll 1
  for (int i = threadIdx.x; i < columns; i += 32) sum += out[i] = expf(in[i] - largest);
  for (int flip = 16; flip > 0; flip /= 2) sum += __shfl_xor_sync(0xffffffff, sum, flip);
#pragma unroll 1
  for (int i = threadIdx.x; i < columns; i += 32) out[i] /= sum;
}
