// A stores two of every four elements, and `picks` says which. All values are small whole numbers,
// held in bytes or in bfloat16 as BITS says. A has 16 rows of DEPTH / 2, and B 8 columns of DEPTH.
#include "forms.cuh"

// The six ways to pick two of four, as the instruction spells them.
__device__ unsigned pair_of(const int* picks, int row, int chunk) {
  return 0xedc984 >> 4 * picks[row * DEPTH / 4 + chunk] & 15;
}

__device__ unsigned packed(const int* values) {
  unsigned word = 0;
  for (int i = 0; i < 32 / BITS; ++i) {
    word |= (BITS == 8 ? values[i] & 255 : __float_as_uint(float(values[i])) >> 16) << i * BITS;
  }
  return word;
}

extern "C" __global__ void k(int* d, const int* a, const int* b, const int* picks) {
  const int group = threadIdx.x / 4, place = threadIdx.x % 4;
#ifdef KERNDIFF_HOST_BUILD
  for (int i = 0; i < 4; ++i) {
    const int row = group + i / 2 * 8, column = 2 * place + i % 2;
    int sum = 0;
    for (int j = 0; j < DEPTH / 2; ++j) {
      const int at = j / 2 * 4 + (pair_of(picks, row, j / 2) >> j % 2 * 2 & 3);
      sum += a[row * DEPTH / 2 + j] * b[column * DEPTH + at];
    }
    d[row * 8 + column] = sum;
  }
#else
  constexpr int each = 32 / BITS;
  unsigned x[4] = {}, y[4] = {}, z[4] = {}, metadata = 0;
  for (int i = 0; i < WORDS; ++i) {
    x[i] = packed(a + (group + i % 2 * 8) * DEPTH / 2 + (place + i / 2 * 4) * each);
    y[i] = packed(b + group * DEPTH + (place + i * 4) * each);
  }
  // The threads that the selector leaves out hold what means nothing.
  constexpr int threads = DEPTH / 16;
  const int part = place % threads;
  for (int i = 0; i < 8 && place / threads == SELECTOR; ++i) {
    metadata |= (BITS == 8 ? pair_of(picks, group + part % 2 * 8, part / 2 * 8 + i)
                           : pair_of(picks, group + i / 4 * 8, part * 4 + i % 4)) << 4 * i;
  }
  asm("mma.sp.sync.aligned." TEXT(FORM) " " D_4 ", " PICK(A_, WORDS) ", " PICK(B_, WORDS) ", " D_4
      ", %12, " TEXT(SELECTOR) ";"
      : "+r"(z[0]), "+r"(z[1]), "+r"(z[2]), "+r"(z[3])
      : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]), "r"(y[2]), "r"(y[3]),
        "r"(metadata));
  for (int i = 0; i < 4; ++i) {
    d[(group + i / 2 * 8) * 8 + 2 * place + i % 2] = BITS == 8 ? z[i] : int(__uint_as_float(z[i]));
  }
#endif
}
