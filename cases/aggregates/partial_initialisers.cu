struct Inner { short a; int b = 7; signed char c[5]; };
struct Outer { int first; Inner inner[3]; long long last; };
__device__ __noinline__ int dirty(unsigned n) {
  volatile int junk[32];
  for (int m = 0; m < 32; ++m) junk[m] = ~m;
  return junk[n % 32];
}
__device__ __noinline__ void read(int* out, int x, unsigned n) {
  Outer outer{x, {{-1}, {2, x, {3, -4}}}};
  int sparse[19] = {x, 0, 5};
  out[1] = outer.inner[n % 3].a;
  out[2] = outer.inner[n % 3].b;
  out[3] = outer.inner[n % 3].c[n % 5] + outer.last;
  out[4] = sparse[n % 19];
}

extern "C" __global__ void k(int* out, const int* xs) {
  unsigned i = threadIdx.x;
  int x = xs[i];
  out += 5 * i;
  out[0] = dirty(i);
  read(out, x, i);
}
