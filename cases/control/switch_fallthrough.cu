__device__ unsigned step(unsigned operation, unsigned value) {
  switch (operation) {
    case 0: value += 17;
    case 1: value ^= 0x55; break;
    case 2: return ~value;
    case 3: value *= 9;
    case 4: value >>= 2;
    case 5: value -= 100; break;
    case 6: value = value << 7 | value >> 25; break;
    case 8: return value / 3;
    default: value = operation;
  }
  return value + 1;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out[i] = step(x % 11, y);
}
