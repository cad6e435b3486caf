__device__ int lookup(signed char x) {
  switch (x) {
    case -3: return 10;
    case -2: return -20;
    case -1: return 127;
    case 1: return -128;
    case 2: return 33;
    case 4: return 0;
    default: return 5;
  }
}
__device__ int linear(unsigned char x) {
  switch (x) {
    case 252: return 100;
    case 253: return 103;
    case 254: return 106;
    case 255: return 109;
    case 0: return 112;
    default: return -1;
  }
}
__device__ bool is_member(int x) {
  switch (x) {
    case 9: case 10: case 13: case 32: case 40: case 41: case 72: return true;
    default: return false;
  }
}

extern "C" __global__ void k(int* out, const unsigned char* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned char x = xs[i];
  out += 3 * i;
  out[0] = lookup(x);
  out[1] = linear(x);
  out[2] = is_member(x);
}
