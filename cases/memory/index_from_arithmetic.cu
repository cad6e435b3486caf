// Every pointer is to the middle of its buffer.
extern "C" __global__ void k(unsigned* out, const int* xs, const float* places,
                             const unsigned* table, int divisor) {
  int i = (int)threadIdx.x - 32;
  int x = xs[i];
  out += 6 * i;
  out[0] = table[x % divisor];
  out[1] = table[x / (1 << 25)];
  out[2] = table[max(-20, min(x >> 25, 30))];
  out[3] = table[x < 0 ? i : -i];
  out[4] = table[(int)places[i]];
  out[5] = table[(int)floorf(places[i])];
}
