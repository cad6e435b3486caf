__device__ unsigned next(unsigned* counter) {
#ifdef KERNDIFF_HOST_BUILD
  return (*counter += 3) - 3;
#else
  unsigned old;
  asm volatile("atom.add.u32 %0, [%1], 3;" : "=r"(old) : "l"(counter));
  return old;
#endif
}

extern "C" __global__ void k(unsigned* out, unsigned* counters, const unsigned* rounds) {
  unsigned* counter = counters + threadIdx.x;
  unsigned hash = next(counter);
  hash = hash * 31 + next(counter);
  next(counter);
  for (unsigned n = rounds[threadIdx.x]; n > 0; --n) hash = hash * 31 + next(counter);
  out[threadIdx.x] = hash;
}
