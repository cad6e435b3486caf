struct Base {
  __device__ Base(int x) : word(x), byte(x >> 3) {}
  int word;
  signed char byte;
};
struct Derived : Base {
  __device__ Derived(int x) : Base(x), extra(x >> 5), more(x >> 9) {}
  signed char extra;
  short more;
};
__device__ __noinline__ void exchange(Base& first, Base& second) {
  Base kept = first;
  first = second;
  second = kept;
}
__device__ void report(int* out, const Derived& derived) {
  out[0] = derived.word;
  out[1] = derived.byte;
  out[2] = derived.extra;
  out[3] = derived.more;
}

extern "C" __global__ void k(int* out, const int* xs) {
  int i = threadIdx.x;
  int x = xs[i];
  out += 12 * i;
  Derived first(x);
  Derived second(~x);
  exchange(first, second);
  Derived inlined(x);
  static_cast<Base&>(inlined) = Base(x ^ 0x5a5a5a5a);
  report(out, first);
  report(out + 4, second);
  report(out + 8, inlined);
}
