// Products of e2m1, with SCALES powers of two for each row of A and column of B, or none. BITS says
// whether an element has a byte to itself. Every sum is exact.
#include "forms.cuh"

constexpr int depth = 256 / BITS;

extern "C" __global__ void k(float* d, const int* a, const int* b, const int* of_a, const int* of_b) {
  const int group = threadIdx.x / 4, place = threadIdx.x % 4;
#ifdef KERNDIFF_HOST_BUILD
  const auto value = [](int bits) {
    const float sizes[] = {0, 0.5f, 1, 1.5f, 2, 3, 4, 6};
    return bits & 8 ? -sizes[bits & 7] : sizes[bits & 7];
  };
  for (int i = 0; i < 4; ++i) {
    const int row = group + i / 2 * 8, column = 2 * place + i % 2;
    float sum = 0;
    for (int j = 0; j < depth; ++j) {
      const int block = j * SCALES / depth;
      const int power = SCALES == 0 ? 0 : of_a[row * 4 + block] + of_b[column * 4 + block];
      sum += ldexpf(value(a[row * 64 + j]) * value(b[column * 64 + j]), power);
    }
    d[row * 8 + column] = sum;
  }
#else
  const auto packed = [](const int* elements) {
    unsigned word = 0;
    for (int i = 0; i < 32 / BITS; ++i) word |= elements[i] << (BITS == 8 ? i * 8 + 2 : i * 4);
    return word;
  };
  // Four scales are e4m3, and fewer are bare exponents. They stand in the top bytes.
  const auto scales = [](const int* powers) {
    unsigned word = 0;
    for (int i = 0; i < SCALES; ++i) {
      word |= (SCALES == 4 ? (powers[i] + 7) << 3 : powers[i] + 127) << (4 - SCALES + i) * 8;
    }
    return word;
  };
  unsigned x[4], y[2];
  float z[4] = {};
  for (int i = 0; i < 4; ++i) x[i] = packed(a + (group + i % 2 * 8) * 64 + (place + i / 2 * 4) * 32 / BITS);
  for (int i = 0; i < 2; ++i) y[i] = packed(b + group * 64 + (place + i * 4) * 32 / BITS);
  asm("mma.sync.aligned." TEXT(FORM) " " D_4 ", " A_4 ", " B_2 ", " D_4
#if SCALES != 0
      ", %10, {%12, 1}, %11, {%12, 2}"
#endif
      ";"
      : "+f"(z[0]), "+f"(z[1]), "+f"(z[2]), "+f"(z[3])
      : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]),
        "r"(place >= 2 ? scales(of_a + (group + place % 2 * 8) * 4) : ~0u),
        "r"(place == 2 ? scales(of_b + group * 4) : ~0u), "n"((4 - SCALES) % 4));
  for (int i = 0; i < 4; ++i) d[(group + i / 2 * 8) * 8 + 2 * place + i % 2] = z[i];
#endif
}
