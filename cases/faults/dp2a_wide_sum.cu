extern "C" __global__ void k(long long* out, short a, short b, int c) {
  *out = (long long)c + a * 3 + b * 7;
}
