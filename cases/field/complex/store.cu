struct Complex {
  float real, imaginary;
};

__device__ float to_real(Complex value) {
  assert(value.imaginary == 0);
  return value.real;
}

__global__ void k(float* out, const float* real, const float* imaginary) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Complex value = {real[i], imaginary[i]};
  out[i] = to_real(value);
}
