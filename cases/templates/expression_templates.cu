template <class Left, class Right, bool multiplies>
struct Node {
  const Left& left;
  const Right& right;
  __device__ unsigned operator[](int n) const {
    return multiplies ? left[n] * right[n] : left[n] - right[n];
  }
};
struct Vector {
  unsigned at[4];
  __device__ unsigned operator[](int n) const { return at[n]; }
  template <class Tree>
  __device__ void assign(const Tree& tree) {
    for (int n = 0; n < 4; ++n) at[n] = tree[3 - n];
  }
};
template <class Left, class Right>
__device__ Node<Left, Right, false> operator-(const Left& a, const Right& b) { return {a, b}; }
template <class Left, class Right>
__device__ Node<Left, Right, true> operator*(const Left& a, const Right& b) { return {a, b}; }

extern "C" __global__ void k(unsigned* out, const unsigned* words) {
  int i = threadIdx.x;
  out += 4 * i;
  Vector a{{words[i], words[i + 1], words[i + 2], words[i + 3]}};
  Vector b{{words[i + 4], 3, words[i + 5], 0}};
  a.assign(a * b - (b - a) * a);
  for (int n = 0; n < 4; ++n) out[n] = a[n];
}
