#include "edges.cuh"

extern "C" __global__ void k(unsigned* out, const unsigned* words) {
  each(Values<unsigned, 0, 1, 8, 31, 32, 33, 64, 0xffffffff>{}, [&](unsigned count) {
    auto shift = [&](unsigned low, unsigned high) {
      *out++ = __funnelshift_l(low, high, count);
      *out++ = __funnelshift_lc(low, high, count);
      *out++ = __funnelshift_r(low, high, count);
      *out++ = __funnelshift_rc(low, high, count);
    };
    shift(0x89abcdef, 0xf1234567);
    shift(words[0], words[1]);
  });
}
