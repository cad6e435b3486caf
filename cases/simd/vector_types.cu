template <class Vector>
__device__ unsigned bits_of(Vector vector) {
  unsigned bits;
  memcpy(&bits, &vector, sizeof bits);
  return bits;
}

extern "C" __global__ void k(unsigned* out, const char4* bytes, const ushort2* halves) {
  int i = threadIdx.x;
  out += 6 * i;
  char4 b = bytes[i];
  ushort2 h = halves[i];
  out[0] = bits_of(make_char4(b.x + b.w, b.y - b.z, b.z * b.y, -b.w));
  out[1] = bits_of(make_uchar4(b.w >> 1, b.z >> 7, b.y / 3, b.x % 5));
  out[2] = bits_of(make_short2(b.x, b.w));
  out[3] = bits_of(make_ushort2(h.x + b.y, h.y + b.z));
  out[4] = bits_of(make_ushort2(h.y >> 3, h.x << 3));
  out[5] = bits_of(make_uchar4(h.x, h.x >> 8, h.y > h.x, h.y));
}
