extern "C" __global__ void k(
    unsigned* out, const unsigned* masks, const unsigned* bases, const int* offsets) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned mask = masks[i];
  unsigned base = bases[i];
  int offset = offsets[i];
  out += 3 * i;
  out[0] = __fns(mask, base, offset);
  out[1] = __fns(mask, 0, 1);
  out[2] = __fns(mask, 31, -1);
}
