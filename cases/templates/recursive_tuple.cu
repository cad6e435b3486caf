template <class... Ts>
struct Tuple {};
template <class T, class... Rest>
struct Tuple<T, Rest...> : Tuple<Rest...> {
  __device__ Tuple(T first, Rest... rest) : Tuple<Rest...>(rest...), value(first) {}
  T value;
};
template <int n, class T, class... Rest>
__device__ auto& get(Tuple<T, Rest...>& tuple) {
  if constexpr (n == 0) return tuple.value;
  else return get<n - 1>(static_cast<Tuple<Rest...>&>(tuple));
}
using Mixed = Tuple<signed char, bool, double, unsigned short, float, unsigned char>;
__device__ __noinline__ Mixed changed(Mixed tuple) {
  get<3>(tuple) += get<0>(tuple);
  get<1>(tuple) = !get<1>(tuple);
  return tuple;
}

extern "C" __global__ void k(int* out, double* doubles, float* floats, const int* xs) {
  int i = threadIdx.x;
  int x = xs[i];
  out += 4 * i;
  Mixed tuple = changed(Mixed(x, x & 2, -doubles[i], x >> 8, -floats[i], x >> 24));
  out[0] = get<0>(tuple);
  out[1] = get<1>(tuple);
  doubles[i] = get<2>(tuple);
  out[2] = get<3>(tuple);
  floats[i] = get<4>(tuple);
  out[3] = get<5>(tuple);
}
