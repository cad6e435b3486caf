// A stores two of every four elements, and `picks` says which. The elements are whole numbers,
// held in bytes or in bfloat16 as BITS says, so every sum is exact. A has 16 rows of DEPTH / 2, and
// B 8 columns of DEPTH. D starts as C.
#include "forms.cuh"

// The six ways to pick two of four, as the instruction spells them.
__device__ unsigned pair_of(const int* picks, int row, int chunk) {
  return 0xedc984 >> 4 * picks[row * DEPTH / 4 + chunk] & 15;
}

#if BITS == 8
using Sum = int;
__device__ inline Sum element(const unsigned* all, int at) { return integer_at(all, at, 8, true); }
#else
using Sum = float;
__device__ inline Sum element(const unsigned* all, int at) {
  return __uint_as_float(unsigned(integer_at(all, at, 16, false)) << 16);
}
#endif

extern "C" __global__ void k(Sum* d, const unsigned* a, const unsigned* b, const int* picks) {
  const int group = threadIdx.x / 4, place = threadIdx.x % 4;
#ifdef KERNDIFF_HOST_BUILD
  for (int i = 0; i < 4; ++i) {
    const int row = group + i / 2 * 8, column = 2 * place + i % 2;
    Sum sum = d[row * 8 + column];
    for (int j = 0; j < DEPTH / 2; ++j) {
      const int at = j / 2 * 4 + (pair_of(picks, row, j / 2) >> j % 2 * 2 & 3);
      sum += element(a, row * DEPTH / 2 + j) * element(b, column * DEPTH + at);
    }
    d[row * 8 + column] = sum;
  }
#else
  unsigned* const own = reinterpret_cast<unsigned*>(d) + group * 8 + 2 * place;
  unsigned x[4] = {}, y[4] = {}, z[4], metadata = 0;
  for (int i = 0; i < WORDS; ++i) {
    x[i] = a[(group + i % 2 * 8) * 2 * WORDS + place + i / 2 * 4];
    y[i] = b[group * 4 * WORDS + place + i * 4];
  }
  for (int i = 0; i < 4; ++i) z[i] = own[i / 2 * 64 + i % 2];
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
  for (int i = 0; i < 4; ++i) own[i / 2 * 64 + i % 2] = z[i];
#endif
}
