struct Pair { unsigned first, second; };
__device__ unsigned next(unsigned& state) { return state = state * 5 + 3; }

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  unsigned i = threadIdx.x;
  unsigned x = xs[i];
  out += 6 * i;
  unsigned state = x;
  Pair pair{next(state), next(state)};
  unsigned slots[4] = {};
  out[0] = pair.first - pair.second;
  out[1] = (next(state), next(state) + 1);
  out[2] = next(state) & 1 ? next(state) : ~next(state);
  out[3] = (next(state) & 2) || (next(state) & 4);
  out[4] = state;
  slots[i % 4] = next(state);
  out[5] = slots[0] + 3 * slots[1] + 5 * slots[2] + 7 * slots[3];
}
