// `near_end` is just below 2^32 and `top` is 2^31, so every index here is small.
extern "C" __global__ void k(
    unsigned* out, const unsigned* table, unsigned near_end, unsigned top) {
  unsigned i = threadIdx.x;
  unsigned high = near_end + i;
  out += 7 * i;
  out[0] = table[high + 16];
  out[1] = table[high + 17];
  out[2] = table[40 - high];
  out[3] = table[(top + i) * 2];
  out[4] = table[high * near_end + 256];
  out[5] = table[(top | i) + top];
  // Here the index is widened first, and keeps its top bit as a value.
  out[6] = table[(top + i) - 0x7ffffff0LL];
}
