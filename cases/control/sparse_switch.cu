__device__ int classify(long long x) {
  switch (x) {
    case -0x7fffffffffffffff - 1: return 1;
    case -2: return 2;
    case -1: return 3;
    case 0: return 4;
    case 63: case 64: case 65: return 5;
    case 0xffffffff: return 6;
    case 0x100000000: return 7;
    case 0x7fffffffffffffff: return 8;
    default: return 9;
  }
}

extern "C" __global__ void k(int* out, const long long* xs) {
  int i = threadIdx.x;
  long long x = xs[i];
  out += 3 * i;
  out[0] = classify(x);
  out[1] = classify((int)x);
  out[2] = classify((unsigned)x);
}
