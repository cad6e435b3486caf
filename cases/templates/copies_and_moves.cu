struct Tracked {
  unsigned value;
  const Tracked* self = this;
  __device__ Tracked(unsigned value) : value(value) {}
  __device__ Tracked(const Tracked& other) : value(other.value * 3 + 1) {}
  __device__ Tracked(Tracked&& other) : value(other.value * 5 + 2) { other.value = 9; }
};
__device__ __noinline__ Tracked make(unsigned value) { return Tracked(value); }
__device__ __noinline__ unsigned take(Tracked tracked) {
  return tracked.self == &tracked ? tracked.value : 0;
}
template <class T>
__device__ unsigned relay(T&& tracked) { return take(static_cast<T&&>(tracked)); }

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  out += 5 * i;
  Tracked tracked = make(x);
  out[0] = tracked.self == &tracked;
  out[1] = take(make(x));
  out[2] = relay(tracked);
  out[3] = relay(static_cast<Tracked&&>(tracked));
  out[4] = tracked.value;
}
