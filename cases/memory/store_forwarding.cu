template <class T>
__device__ void put(unsigned char* at, T value) { memcpy(at, &value, sizeof value); }
template <class T>
__device__ T get(const unsigned char* at) {
  T value;
  memcpy(&value, at, sizeof value);
  return value;
}

extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned* ys) {
  int i = threadIdx.x;
  unsigned long long x = xs[i];
  unsigned y = ys[i];
  out += 5 * i;
  alignas(8) unsigned char bytes[16];
  put(bytes, x);
  put(bytes + 8, ~x);
  put(bytes + 6, y);
  put(bytes + 3, (short)(y >> 11));
  out[0] = get<unsigned long long>(bytes);
  out[1] = get<int>(bytes + 2);
  out[2] = get<short>(bytes + 9);
  out[3] = get<unsigned long long>(bytes + 5);
  out[4] = get<signed char>(bytes + 15);
}
