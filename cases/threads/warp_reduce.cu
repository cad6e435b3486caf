extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned mask = i % 2 ? 0xaaaaaaaa : 0x55555555;
  out += 9 * i;
  out[0] = __reduce_add_sync(0xffffffff, x);
  out[1] = __reduce_add_sync(mask, x);
  out[2] = __reduce_min_sync(mask, x);
  out[3] = __reduce_max_sync(mask, x);
  out[4] = __reduce_min_sync(mask, (int)x);
  out[5] = __reduce_max_sync(mask, (int)x);
  out[6] = __reduce_and_sync(mask, x | 0xff0f);
  out[7] = __reduce_or_sync(mask, x & x >> 9 & x >> 17);
  out[8] = __reduce_xor_sync(mask, x);
}
