struct Triple { int first, second, third; };
template <class T>
__device__ __noinline__ long long distance(const T* from, const T* to) { return to - from; }

// Every pointer is to the middle of its buffer.
extern "C" __global__ void k(long long* out, const signed char* indices, const Triple* triples,
                             const short* halves) {
  int i = (int)threadIdx.x - 32;
  int from = indices[i];
  int to = indices[~i];
  out += 4 * i;
  out[0] = distance(triples + from, triples + to);
  out[1] = distance(halves - from, halves + i);
  out[2] = distance((const char*)(triples + to), (const char*)&triples[i].third);
  out[3] = halves[(int)distance(triples + from, triples)];
}
