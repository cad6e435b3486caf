struct alignas(64) Line { unsigned words[3]; };
struct Outer { unsigned char tag; Line line; };
__device__ unsigned char global_before = 1;
__device__ Outer global_outer = {2, {{3, 4, 5}}};
__device__ __noinline__ unsigned inspect(const Outer* outer, const unsigned char* before, int n) {
  return (size_t)&outer->line % 64 * 1000 + outer->line.words[n] + outer->tag + *before;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  out += 4 * i;
  __shared__ unsigned char shared_before[33];
  __shared__ Outer shared_outers[32];
  unsigned char before = 9;
  Outer outer{6, {{x, x >> 1, x >> 2}}};
  shared_before[i] = i;
  shared_outers[i] = outer;
  out[0] = inspect(&outer, &before, i % 3);
  out[1] = inspect(&global_outer, &global_before, i % 3);
  out[2] = inspect(&shared_outers[i], &shared_before[i], i % 3);
  out[3] = sizeof(Outer);
}
