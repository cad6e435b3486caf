extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned row = in[threadIdx.x];
  unsigned low = 0x0000ffff;
  for (int size = 16; size > 0; size /= 2, low ^= low << size) {
    unsigned other = __shfl_xor_sync(0xffffffff, row, size);
    row = threadIdx.x & size ? (row & ~low) | (other >> size & low)
                             : (row & low) | (other & low) << size;
  }
  out[threadIdx.x] = row;
}
