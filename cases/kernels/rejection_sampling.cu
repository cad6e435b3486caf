// The output function is O'Neill's XSH RR.
__device__ unsigned draw(unsigned long long& state) {
  state = state * 6364136223846793005 + 1442695040888963407;
  unsigned folded = (state ^ state >> 18) >> 27;
  unsigned turn = state >> 59;
  return folded >> turn | folded << (-turn & 31);
}

extern "C" __global__ void k(int2* points, unsigned long long* states) {
  unsigned long long state = states[threadIdx.x];
  int x, y;
  do {
    x = int(draw(state)) >> 27;
    y = int(draw(state)) >> 27;
  } while (x * x + y * y >= 169);
  points[threadIdx.x] = make_int2(x, y);
  states[threadIdx.x] = state;
}
