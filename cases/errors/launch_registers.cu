// Every value is loaded before the first is stored, so each needs a register of its own. An array
// would lie on the stack under -G.
#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define ALL(F) TEN(F, 10) TEN(F, 11) TEN(F, 12) TEN(F, 13) TEN(F, 14) TEN(F, 15) TEN(F, 16) TEN(F, 17) TEN(F, 18) TEN(F, 19)
#define LOAD(n) const int held##n = in[n - 100];
#define STORE(n) out[threadIdx.x % 2 * 100 + n - 100] = held##n;

extern "C" __global__ void k(volatile int* out, const volatile int* in) {
  ALL(LOAD)
  ALL(STORE)
}
