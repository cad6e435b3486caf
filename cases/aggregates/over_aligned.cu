struct alignas(64) Line { unsigned words[3]; };
struct Outer { unsigned char tag; Line line; };
__device__ unsigned char global_before = 1;
__device__ Outer global_outer = {2, {{3, 4, 5}}};
__device__ __noinline__ unsigned inspect(const Outer* outer, const unsigned char* before, int n) {
  return (size_t)&outer->line % 64 * 1000 + outer->line.words[n] + outer->tag + *before;
}
__device__ void fill(Outer& outer, unsigned x) {
  outer.tag = x;
  for (int n = 0; n < 3; ++n) outer.line.words[n] = x >> n;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  unsigned i = threadIdx.x;
  unsigned x = xs[i];
  out += 4 * i;
  __shared__ unsigned char shared_before[33];
  __shared__ Outer shared_outers[32];
  unsigned char before = 9;
  Outer outer;
  fill(outer, x);
  shared_before[i] = i;
  fill(shared_outers[i], ~x);
  out[0] = inspect(&outer, &before, i % 3);
  out[1] = inspect(&global_outer, &global_before, 2 - i % 3);
  out[2] = inspect(&shared_outers[i], &shared_before[i], i % 3);
  out[3] = sizeof(Outer);
}
