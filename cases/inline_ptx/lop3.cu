template <int table>
__device__ unsigned look_up(unsigned a, unsigned b, unsigned c) {
  unsigned result = 0;
#ifdef KERNDIFF_HOST_BUILD
  for (int bit = 0; bit < 32; ++bit) {
    unsigned row = 4 * (a >> bit & 1) + 2 * (b >> bit & 1) + (c >> bit & 1);
    result |= (table >> row & 1u) << bit;
  }
#else
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(table));
#endif
  return result;
}

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned a = in[3 * threadIdx.x], b = in[3 * threadIdx.x + 1], c = in[3 * threadIdx.x + 2];
  out += 6 * threadIdx.x;
  out[0] = look_up<0x96>(a, b, c);
  out[1] = look_up<0xe8>(a, b, c);
  out[2] = look_up<0xca>(a, b, c);
  out[3] = look_up<0x01>(a, b, c);
  out[4] = look_up<0x2d>(a, b, c);
  out[5] = look_up<(0xf0 & 0xcc) | 0xaa>(a, 0x000f000f, 0x64006400);
}
