extern "C" __global__ void k(int* out, const int* ns, const int* divisors, const int* values) {
  int i = threadIdx.x;
  int n = ns[i];
  int divisor = divisors[i];
  out += 3 * i;
  const int* maybe = i % 3 ? values + i % 4 : nullptr;
  int loaded = 0;
  int divided = 0;
  for (int step = 0; step < n; ++step) {
    if (maybe) loaded += *maybe + step;
    if (divisor != 0) divided += 1000 / divisor;
  }
  int beyond = 0;
  for (int step = i; step < 4; ++step) beyond += values[i];
  out[0] = loaded;
  out[1] = divided;
  out[2] = beyond;
}
