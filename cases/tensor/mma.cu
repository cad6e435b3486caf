// One mma, with fragments laid out as the PTX manual says. A has ROWS rows of WORDS words, and B
// has eight columns of as many. D has D_WORDS words for each thread, and starts as C.
#include "forms.cuh"

#ifndef ROWS
#define ROWS 16
#endif
#ifndef D_WORDS
#define D_WORDS 4
#endif
#if ROWS == 8 && WORDS == 4
#define A_WORDS 1
#elif WORDS == 4
#define A_WORDS 2
#else
#define A_WORDS 4
#endif
#if WORDS == 4
#define B_WORDS 1
#else
#define B_WORDS 2
#endif

extern "C" __global__ void k(unsigned* d, const unsigned* a, const unsigned* b) {
  const int group = threadIdx.x / 4, place = threadIdx.x % 4;
#ifdef KERNDIFF_HOST_BUILD
  // Only the integer forms are compared with the host.
  for (int row = group; row < ROWS; row += 8) {
    for (int column = 2 * place; column < 2 * place + 2; ++column) {
      long long sum = int(d[row * 8 + column]);
      for (int i = 0; i < WORDS * 32 / BITS; ++i) {
        const int left = integer_at(a + row * WORDS, i, BITS, SIGNS & 2);
        const int right = integer_at(b + column * WORDS, i, BITS, SIGNS & 1);
        sum += left OPERATOR right;
      }
      d[row * 8 + column] = SATURATES ? max(min(sum, 0x7fffffffLL), -0x80000000LL) : sum;
    }
  }
#else
  constexpr int in_row = D_WORDS * 8 / ROWS;
  unsigned x[4] = {}, y[4] = {}, z[4] = {};
  const auto of_d = [&](int i) { return ((group + i / in_row * 8) * 4 + place) * in_row + i % in_row; };
  for (int i = 0; i < A_WORDS; ++i) x[i] = a[(group + i % 2 * 8) * WORDS + place + i / 2 * 4];
  for (int i = 0; i < B_WORDS; ++i) y[i] = b[group * WORDS + place + i * 4];
  for (int i = 0; i < D_WORDS; ++i) z[i] = d[of_d(i)];
  asm("mma.sync.aligned." TEXT(FORM) " " PICK(D_, D_WORDS) ", " PICK(A_, A_WORDS) ", "
      PICK(B_, B_WORDS) ", " PICK(D_, D_WORDS) ";"
      : "+r"(z[0]), "+r"(z[1]), "+r"(z[2]), "+r"(z[3])
      : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]), "r"(y[2]), "r"(y[3]));
  for (int i = 0; i < D_WORDS; ++i) d[of_d(i)] = z[i];
#endif
}
