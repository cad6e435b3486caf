template <class Function>
__device__ __noinline__ unsigned twice(Function function) {
  unsigned first = function();
  return first * 3 + function();
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  unsigned i = threadIdx.x;
  unsigned x = xs[i];
  out += 5 * i;
  unsigned char small = x;
  unsigned table[3] = {x, 2, ~x};
  auto by_value = [=]() mutable { return ++small + table[i % 3]++; };
  auto by_reference = [&] { return ++small + table[i % 3]++; };
  auto mixed = [&small, wide = x * 5ULL] { return unsigned(wide >> (small++ & 31)); };
  out[0] = twice(by_value);
  out[1] = twice(by_reference);
  out[2] = by_value();
  out[3] = twice(mixed);
  out[4] = small + table[0];
}
