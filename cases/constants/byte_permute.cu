#include "edges.cuh"

using Selectors = Values<unsigned, 0, 0x3210, 0x7654, 0x0123, 0x8888, 0xba98, 0xf7e6, 0xffff5140>;

extern "C" __global__ void k(unsigned* out, const unsigned* words) {
  each(Selectors{}, [&](unsigned selector) {
    *out++ = __byte_perm(0x8312f1a0, 0x47e6c574, selector);
    *out++ = __byte_perm(words[0], words[1], selector);
    *out++ = __byte_perm(words[0], 0x80ff7f01, selector);
  });
}
