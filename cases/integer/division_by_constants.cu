extern "C" __global__ void k(int* out, const int* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  out += 7 * i;
  out[0] = x / 3;
  out[1] = x / -7;
  out[2] = x / 8;
  out[3] = x % 8;
  out[4] = x % 1000;
  out[5] = (unsigned)x / 7u;
  out[6] = (unsigned)x % 641u;
}
