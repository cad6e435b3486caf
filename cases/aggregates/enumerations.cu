enum class Small : signed char { lowest = -128, minus = -1, highest = 127 };
enum class Wide : unsigned long long { top = 1ULL << 63 };
enum Flags : unsigned short { first = 1, last = 0x8000 };
__device__ __noinline__ Small next(Small small) { return Small((signed char)((int)small + 1)); }

extern "C" __global__ void k(
    long long* out, const unsigned long long* xs, const unsigned char* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned char n = ns[i];
  out += 6 * i;
  Small small = Small((signed char)n);
  Flags flags = Flags((unsigned short)x);
  out[0] = (long long)next(small);
  out[1] = small < Small::minus;
  out[2] = next(small) == Small::lowest;
  out[3] = Wide(x) >= Wide::top;
  out[4] = flags - last;
  out[5] = ~flags & (first | last);
}
