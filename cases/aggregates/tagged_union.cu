struct Value {
  int kind;
  int serial;
  union {
    struct { signed char small; int large; } pair;
    double real;
    unsigned char bytes[7];
  };
};
__device__ __noinline__ Value make(int kind, int x, double y) {
  Value value;
  value.kind = kind;
  value.serial = x;
  if (kind == 0) value.pair = {(signed char)x, x};
  if (kind == 1) value.real = y;
  for (int n = 0; kind == 2 && n < 7; ++n) value.bytes[n] = x >> 4 * n;
  return value;
}
__device__ __noinline__ double read(Value value) {
  if (value.kind == 1) return value.real;
  long long sum = value.serial;
  if (value.kind == 0) sum += 3LL * value.pair.large - value.pair.small;
  for (int n = 0; value.kind == 2 && n < 7; ++n) sum = sum * 3 + value.bytes[n];
  return sum;
}

extern "C" __global__ void k(double* out, const int* xs, const double* ys) {
  unsigned i = threadIdx.x;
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
