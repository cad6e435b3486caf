extern "C" __global__ void k(int* out) {
  *out = [](auto value) { return value + 1; }(*out);
}
