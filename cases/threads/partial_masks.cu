extern "C" __global__ void k(unsigned long long* out, const unsigned long long* in) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = in[i];
  unsigned present = threadIdx.x < 32 ? 0xffffffff : 0x1fff;
  unsigned chosen = __ballot_sync(present, x & 1);
  out += 3 * i;
  if (x & 1) {
    out[0] = __shfl_sync(chosen, x, __ffs(chosen) - 1);
    out[1] = __ballot_sync(chosen, x & 2) & chosen;
    out[2] = __any_sync(chosen, x % 13 == 0) != 0;
  } else {
    unsigned others = present & ~chosen;
    out[0] = __shfl_sync(others, x, 31 - __clz(others));
    out[1] = __all_sync(others, x % 13 != 0) != 0;
    out[2] = __uni_sync(others, x & 4) != 0;
  }
}
