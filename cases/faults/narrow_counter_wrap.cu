// The decrement is done in int and then narrowed, so it does not overflow.
extern "C" __global__ void k(int* out, signed char first, signed char end) {
  int sum = 0;
  for (signed char n = first; n != end; --n) sum += n;
  *out = sum;
}
