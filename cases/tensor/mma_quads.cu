// m8n8k4 adds four products to D, each in eight threads. A and B are stored as FORM says.
#include "forms.cuh"

extern "C" __global__ void k(float* d, const unsigned short* a, const unsigned short* b) {
  const unsigned lane = threadIdx.x, product = lane / 4 % 4, high = lane / 16 * 4;
  // Lines of four lie along k, or else there are four lines of eight.
  const auto load = [&](const unsigned short* all, bool is_along_k) {
    const int first = is_along_k ? (lane % 4 + high) * 4 : lane % 4 * 8 + high;
    return *reinterpret_cast<const uint2*>(all + product * 32 + first);
  };
  const uint2 x = load(a, A_BY_ROWS), y = load(b, A_BY_ROWS);
  float* const own = d + product * 64 + ((lane & 1) + high) * 8 + (lane & 2);
  const auto of_d = [](int i) { return (i & 2) * 8 + (i & 4) + (i & 1); };
  float z[8];
  for (int i = 0; i < 8; ++i) z[i] = own[of_d(i)];
  asm("mma.sync.aligned.m8n8k4." TEXT(FORM) ".f32.f16.f16.f32 {%0, %1, %2, %3, %4, %5, %6, %7},"
      " {%8, %9}, {%10, %11}, {%0, %1, %2, %3, %4, %5, %6, %7};"
      : "+f"(z[0]), "+f"(z[1]), "+f"(z[2]), "+f"(z[3]), "+f"(z[4]), "+f"(z[5]), "+f"(z[6]), "+f"(z[7])
      : "r"(x.x), "r"(x.y), "r"(y.x), "r"(y.y));
  for (int i = 0; i < 8; ++i) own[of_d(i)] = z[i];
}
