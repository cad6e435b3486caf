struct Parts { short whole; int field : 6; unsigned char rest[2]; };
__device__ Parts split(short x) {
  return {x, (signed char)x >> 2, {(unsigned char)x, (unsigned char)(x >> 8)}};
}

extern "C" __global__ void k(int* out, const short* xs) {
  int i = threadIdx.x;
  short x = xs[i];
  out += 6 * i;
  Parts parts = split(x);
  auto [copied_whole, copied_field, copied_rest] = parts;
  auto& [whole, field, rest] = parts;
  auto& [low, high] = rest;
  whole ^= 0x55;
  field = field / 2;
  high += low;
  out[0] = copied_whole;
  out[1] = copied_field;
  out[2] = copied_rest[1];
  out[3] = parts.whole;
  out[4] = parts.field;
  out[5] = parts.rest[1];
}
