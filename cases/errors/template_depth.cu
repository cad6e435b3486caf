template <int N>
struct Steps {
  static const int value = 1 + Steps<N - 2>::value;
};

template <>
struct Steps<0> {
  static const int value = 0;
};

__global__ void k(int* out) {
  *out = Steps<START>::value;
}
