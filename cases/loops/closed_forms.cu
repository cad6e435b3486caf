extern "C" __global__ void k(unsigned long long* out, const unsigned* ns, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned n = ns[i];
  unsigned x = xs[i];
  out += 4 * i;
  unsigned linear = 0;
  unsigned squares = 0;
  unsigned short cubes = 0;
  unsigned long long wide = 0;
  for (unsigned step = 0; step < n; ++step) {
    unsigned term = x + step;
    linear += term;
    squares += term * term;
    cubes += step * step * step;
    wide += term;
  }
  out[0] = linear;
  out[1] = squares;
  out[2] = cubes;
  out[3] = wide;
}
