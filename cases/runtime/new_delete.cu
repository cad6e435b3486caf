struct Base {
  unsigned* trace;
  unsigned mark = 7;
  __device__ virtual ~Base() { *trace = *trace * 31 + mark; }
};

struct Derived : Base {
  __device__ ~Derived() override { *trace ^= 0x5555; }
};

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned x = in[threadIdx.x];
  unsigned* trace = &out[threadIdx.x];
  *trace = x;
  Base* one = x & 8 ? new Derived : new Base;
  one->trace = trace;
  unsigned count = threadIdx.x % 16 + 1;
  Derived* several = new Derived[count];
  for (unsigned n = 0; n < count; ++n) {
    several[n].trace = trace;
    several[n].mark += n;
  }
  delete one;
  delete[] several;
}
