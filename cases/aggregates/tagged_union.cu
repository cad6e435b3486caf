struct Value {
  unsigned char kind;
  union {
    struct { signed char small; int large; } pair;
    double real;
    unsigned char bytes[7];
  };
};
__device__ __noinline__ Value make(int kind, int x, double y) {
  Value value;
  value.kind = kind;
  if (kind == 0) value.pair = {(signed char)x, x};
  if (kind == 1) value.real = y;
  for (int n = 0; kind == 2 && n < 7; ++n) value.bytes[n] = x >> 4 * n;
  return value;
}
__device__ __noinline__ double read(Value value) {
  if (value.kind == 0) return (double)value.pair.large - value.pair.small;
  return value.kind == 1 ? value.real : value.bytes[1] + 256 * value.bytes[3] - value.bytes[6];
}

extern "C" __global__ void k(double* out, const int* xs, const double* ys) {
  int i = threadIdx.x;
  int x = xs[i];
  double y = ys[i];
  out += 2 * i;
  Value values[2] = {make(i % 3, x, y), make((i + 1) % 3, ~x, -y)};
  Value kept = values[0];
  values[0] = values[1];
  values[1] = kept;
  out[0] = read(values[i & 1]);
  out[1] = read(values[~i & 1]);
}
