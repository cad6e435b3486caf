struct Bits {
  unsigned rest;
  struct End {};
  __device__ Bits begin() const { return *this; }
  __device__ End end() const { return {}; }
  __device__ bool operator!=(End) const { return rest != 0; }
  __device__ void operator++() { rest &= rest - 1; }
  __device__ int operator*() const { return __ffs(rest) - 1; }
};

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  unsigned i = threadIdx.x;
  unsigned x = xs[i];
  out += 3 * i;
  unsigned grid[2][3] = {{x, 1, 2}, {3, ~x, 5}};
  unsigned running = 0;
  for (auto& row : grid) {
    for (unsigned& cell : row) cell = running = running * 3 + cell;
  }
  unsigned listed = 0;
  for (unsigned value : {x, 7u, x >> 4}) listed = listed * 5 + value;
  unsigned positions = 0;
  for (int position : Bits{x}) positions = positions * 7 + position;
  out[0] = grid[i & 1][i % 3];
  out[1] = listed;
  out[2] = positions;
}
