struct Empty {};
struct Left { int left; };
struct Right { short right; };
struct Both : Empty, Left, Right { signed char own; };
__device__ __noinline__ Right* up(Both* both) { return both; }
__device__ __noinline__ int down(Right* right) {
  Both* both = static_cast<Both*>(right);
  return both ? both->left + both->own : -1;
}

extern "C" __global__ void k(int* out, const short* xs) {
  unsigned i = threadIdx.x;
  short x = xs[i];
  out += 3 * i;
  Both both;
  both.left = 3 * x;
  both.right = x;
  both.own = x >> 8;
  Right* right = up(i % 3 ? &both : nullptr);
  out[0] = right ? right->right : 5;
  out[1] = down(right);
  out[2] = sizeof(Both);
}
