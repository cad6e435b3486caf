template <int size>
struct Bytes { unsigned char at[size]; };

template <int size>
__device__ __noinline__ Bytes<size> reversed(unsigned char salt, Bytes<size> from) {
  Bytes<size> to;
  for (int n = 0; n < size; ++n) to.at[n] = from.at[size - 1 - n] + salt;
  return to;
}
template <int size>
__device__ void pass(unsigned char*& out, const unsigned char*& bytes) {
  Bytes<size> from;
  memcpy(&from, bytes, size);
  Bytes<size> to = reversed(size, from);
  memcpy(out, &to, size);
  out += size;
  bytes += size;
}

extern "C" __global__ void k(unsigned char* out, const unsigned char* bytes) {
  int i = threadIdx.x;
  out += 68 * i;
  bytes += i;
  pass<1>(out, bytes);
  pass<3>(out, bytes);
  pass<5>(out, bytes);
  pass<6>(out, bytes);
  pass<7>(out, bytes);
  pass<13>(out, bytes);
  pass<33>(out, bytes);
}
