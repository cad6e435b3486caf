struct Box { unsigned items[6]; };
__device__ __noinline__ unsigned spoil(Box box, int n) {
  box.items[n] = ~box.items[n];
  unsigned sum = 0;
  for (unsigned item : box.items) sum = sum * 3 + item;
  return sum;
}
__device__ __noinline__ unsigned spoil_original(Box box, Box* original, int n) {
  original->items[n] += 11;
  return box.items[n];
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  unsigned i = threadIdx.x;
  unsigned x = xs[i];
  out += 4 * i;
  Box box{{x, 1, 2, x >> 3, 4, x * 5}};
  out[0] = spoil(box, i % 6);
  out[1] = spoil(box, (i + 1) % 6);
  out[2] = spoil_original(box, &box, i % 6);
  out[3] = box.items[i % 6];
}
