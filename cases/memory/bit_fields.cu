struct Fields { int low : 5; unsigned middle : 13; int high : 14; };
__device__ __noinline__ Fields pack(unsigned x) {
  Fields fields{(int)(x & 15) - 8, x >> 4 & 0x1fff, -1};
  fields.middle += 0x1001;
  fields.high = (int)x >> 18;
  return fields;
}

extern "C" __global__ void k(int* out, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  out += 3 * i;
  out[0] = pack(x).low;
  out[1] = pack(x).middle;
  out[2] = pack(x).high;
}
