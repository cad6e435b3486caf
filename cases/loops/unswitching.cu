extern "C" __global__ void k(unsigned* out, const unsigned* values) {
  int i = threadIdx.x;
  out += 2 * i;
  bool adds = i & 1;
  int mode = i >> 1 & 3;
  int count = (i >> 3) - 1;
  unsigned sum = 1;
  int n = 0;
  for (; n < count; ++n) {
    sum = adds ? sum + values[n] : sum ^ values[n];
    if (mode == 1) continue;
    if (mode == 2 && sum % 4 == 0) break;
    if (n == 0) sum = ~sum;
    sum *= mode == 3 ? 5 : 9;
  }
  out[0] = sum;
  out[1] = n;
}
