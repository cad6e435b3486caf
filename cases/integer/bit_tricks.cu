extern "C" __global__ void k(WORD* out, const WORD* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  WORD x = xs[i];
  out += 9 * i;
  constexpr int width = 8 * sizeof(WORD);
  constexpr WORD ones = ~(WORD)0;
  WORD smeared = x;
  WORD parity = x;
  for (int shift = 1; shift < width; shift *= 2) {
    smeared |= smeared >> shift;
    parity ^= parity >> shift;
  }
  WORD pairs = x - (x >> 1 & ones / 3);
  WORD nibbles = (pairs & ones / 5) + (pairs >> 2 & ones / 5);
  out[0] = x & -x;
  out[1] = x & (x - 1);
  out[2] = x ^ (x - 1);
  out[3] = ~x & (x + 1);
  out[4] = x != 0 && (x & (x - 1)) == 0;
  out[5] = smeared + 1;
  out[6] = parity & 1;
  out[7] = ((nibbles + (nibbles >> 4)) & ones / 17) * (ones / 255) >> (width - 8);
  out[8] = (x - ones / 255) & ~x & ones / 255 * 128;
}
