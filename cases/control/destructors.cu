struct Mark {
  unsigned& trace;
  unsigned id;
  __device__ Mark(unsigned& trace, unsigned id) : trace(trace), id(id) { trace = trace * 11 + id; }
  __device__ ~Mark() { trace = trace * 13 + id; }
};
__device__ unsigned walk(unsigned& trace, unsigned way) {
  Mark outer(trace, 1);
  for (unsigned n = 0; n < 3; ++n) {
    Mark pair[2] = {{trace, 2}, {trace, 3}};
    if (way % 4 == n) continue;
    const Mark& extended = Mark(trace, 4);
    if (way / 4 == n) break;
    if (way / 4 == n + 3) return trace + extended.id;
  }
  return way & 1 ? Mark(trace, 5).id : 0;
}

extern "C" __global__ void k(unsigned* out) {
  unsigned i = threadIdx.x;
  out += 2 * i;
  unsigned trace = 0;
  out[0] = walk(trace, i);
  out[1] = trace;
}
