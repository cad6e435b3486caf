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
__device__ __noinline__ void assign(Base& to, const Base& from) { to = from; }

extern "C" __global__ void k(int* out, const int* xs) {
  int i = threadIdx.x;
  int x = xs[i];
  out += 6 * i;
  Derived called(x);
  assign(called, Derived(~x));
  Derived inlined(x);
  static_cast<Base&>(inlined) = Base(i);
  out[0] = called.word;
  out[1] = called.byte;
  out[2] = called.extra;
  out[3] = called.more;
  out[4] = inlined.word + inlined.byte;
  out[5] = inlined.extra + inlined.more;
}
