// The statements of faults/memcpy_tail_lost, among code that all goes into `sums`.

struct Range {
  unsigned start;
  unsigned length;
};

__device__ Range widen(Range range, unsigned margin) {
  return {range.start - margin, range.length + 2 * margin};
}

template <class Number>
__device__ Number clamped(Number value, Number low, Number high) {
  return value < low ? low : value > high ? high : value;
}

__device__ unsigned rotate(unsigned x, int bits) {
  return x << bits | x >> (32 - bits);
}

__device__ unsigned stir_0(unsigned x, const unsigned* table) {
  unsigned state = x ^ 0x91b7584bu;
  for (int round = 0; round < 3; ++round) {
    state = rotate(state, 7) + table[(state >> 4) & 63];
    state ^= state >> 10;
  }
  state *= 0xc2ce6f45u;
  return state + 0x2265b1f5u;
}

__device__ unsigned spread_0(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 10) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0xa6cecc1bu) {
    return high ^ 0x7311d8a3u;
  }
  return low + window[x & 3];
}

__device__ unsigned halve_0(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 3330);
  unsigned steps = 0;
  while (range.length > 1 && steps < 6) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0x18072e8du + steps + 0x612e7697u;
}

__device__ unsigned select_0(unsigned x, const unsigned* table) {
  unsigned result = spread_0(x + 3, table);
  switch (x % 4) {
    case 0:
      result += __popc(x) * 17;
      break;
    case 1:
      result ^= __brev(table[(x >> 16) & 63]);
      break;
    default:
      result = result * 0x63ca828du + __clz(x | 1);
  }
  return result;
}

__device__ unsigned level_0(unsigned x, const unsigned* table) {
  unsigned long long wide = x;
  wide = wide * 0x9b810e77u + table[0];
  unsigned upper = (unsigned)(wide >> 32);
  unsigned lower = (unsigned)wide;
  float scale = (float)(lower & 1023) * 0.25f;
  int level = clamped<int>((int)scale - 14, 0, 164);
  return (upper > lower ? upper - lower : lower - upper) + level + 0x6ec9d287u;
}

__device__ unsigned stir_1(unsigned x, const unsigned* table) {
  unsigned state = x ^ 0xb8b6d8ffu;
  for (int round = 0; round < 4; ++round) {
    state = rotate(state, 12) + table[(state >> 4) & 63];
    state ^= state >> 17;
  }
  state *= 0x51431193u;
  return state + 0x442e3d43u;
}

__device__ unsigned spread_1(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 3) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0x06839eb9u) {
    return high ^ 0x07d4beddu;
  }
  return low + window[x & 3];
}

__device__ unsigned halve_1(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 137);
  unsigned steps = 0;
  while (range.length > 1 && steps < 17) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0x619699cfu + steps + stir_1(x + 11, table);
}

__device__ unsigned select_1(unsigned x, const unsigned* table) {
  unsigned result = 0xafbd67f9u;
  switch (x % 4) {
    case 0:
      result += __popc(x) * 6;
      break;
    case 1:
      result ^= __brev(table[(x >> 9) & 63]);
      break;
    default:
      result = result * 0xb9d179e1u + __clz(x | 1);
  }
  return result;
}

__device__ unsigned level_1(unsigned x, const unsigned* table) {
  unsigned long long wide = x;
  wide = wide * 0x8712b8bdu + table[28];
  unsigned upper = (unsigned)(wide >> 32);
  unsigned lower = (unsigned)wide;
  float scale = (float)(lower & 1023) * 0.25f;
  int level = clamped<int>((int)scale - 15, 0, 162);
  return (upper > lower ? upper - lower : lower - upper) + level + 0x076f3787u;
}

__device__ unsigned stir_2(unsigned x, const unsigned* table) {
  unsigned state = x ^ 0x7eed8d15u;
  for (int round = 0; round < 4; ++round) {
    state = rotate(state, 8) + table[(state >> 6) & 63];
    state ^= state >> 13;
  }
  state *= 0x380208a9u;
  return state + 0xf06d3fefu;
}

__device__ unsigned spread_2(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 17) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0x05805975u) {
    return high ^ halve_1(x + 7, table);
  }
  return low + window[x & 3];
}

__device__ unsigned halve_2(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 3530);
  unsigned steps = 0;
  while (range.length > 1 && steps < 17) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0x8e73ca47u + steps + 0x6a8ac4bbu;
}

__device__ unsigned select_2(unsigned x, const unsigned* table) {
  unsigned result = 0xec148cb5u;
  switch (x % 4) {
    case 0:
      result += __popc(x) * 13;
      break;
    case 1:
      result ^= __brev(table[(x >> 4) & 63]);
      break;
    default:
      result = result * 0x2f978d87u + __clz(x | 1);
  }
  return result;
}

__device__ unsigned level_2(unsigned x, const unsigned* table) {
  unsigned long long wide = x;
  wide = wide * 0xfe175331u + table[37];
  unsigned upper = (unsigned)(wide >> 32);
  unsigned lower = (unsigned)wide;
  float scale = (float)(lower & 1023) * 0.25f;
  int level = clamped<int>((int)scale - 4, 0, 135);
  return (upper > lower ? upper - lower : lower - upper) + level + 0xa11d459bu;
}

__device__ unsigned stir_3(unsigned x, const unsigned* table) {
  unsigned state = x ^ 0xf9270f4fu;
  for (int round = 0; round < 6; ++round) {
    state = rotate(state, 11) + table[(state >> 16) & 63];
    state ^= state >> 17;
  }
  state *= 0xab99254bu;
  return state + level_2(x + 14, table);
}

__device__ unsigned spread_3(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 7) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0x48beab13u) {
    return high ^ 0x3099fdf5u;
  }
  return low + window[x & 3];
}

__device__ unsigned halve_3(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 3714);
  unsigned steps = 0;
  while (range.length > 1 && steps < 10) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0xd8a064dfu + steps + 0x966baea1u;
}

__device__ unsigned select_3(unsigned x, const unsigned* table) {
  unsigned result = 0xf0dfb4a5u;
  switch (x % 4) {
    case 0:
      result += __popc(x) * 11;
      break;
    case 1:
      result ^= __brev(table[(x >> 9) & 63]);
      break;
    default:
      result = result * 0x96c8da19u + __clz(x | 1);
  }
  return result;
}

__device__ unsigned level_3(unsigned x, const unsigned* table) {
  unsigned long long wide = x;
  wide = wide * 0x3e2434e3u + table[51];
  unsigned upper = (unsigned)(wide >> 32);
  unsigned lower = (unsigned)wide;
  float scale = (float)(lower & 1023) * 0.25f;
  int level = clamped<int>((int)scale - 9, 0, 94);
  return (upper > lower ? upper - lower : lower - upper) + level + spread_0(x + 10, table);
}

__device__ unsigned stir_4(unsigned x, const unsigned* table) {
  unsigned state = x ^ 0x8c7e134fu;
  for (int round = 0; round < 5; ++round) {
    state = rotate(state, 4) + table[(state >> 10) & 63];
    state ^= state >> 13;
  }
  state *= 0x82283d15u;
  return state + 0x5dfbd3d1u;
}

__device__ unsigned spread_4(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 15) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0x29e821a5u) {
    return high ^ 0x1ba16215u;
  }
  return low + window[x & 3];
}

__device__ unsigned halve_4(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 3540);
  unsigned steps = 0;
  while (range.length > 1 && steps < 9) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0x5eda92d9u + steps + 0x855c3845u;
}

extern "C" __global__ void k(unsigned* sums, unsigned char* out, const unsigned* table,
                             const unsigned char* in, unsigned seed) {
  __shared__ unsigned staged[64];
  const unsigned i = threadIdx.x;
  const unsigned rank = blockIdx.x * blockDim.x + i;
  staged[i] = table[i] ^ seed;
  __syncthreads();
  const unsigned tile_value = staged[(i + 1) % blockDim.x];
  unsigned sum = rank;
  sum ^= stir_0(sum + tile_value, table);
  sum += spread_0(sum + seed, table);
  sum += halve_0(sum + seed, table);
  sum -= select_0(sum + tile_value, table);
  sum -= level_0(sum + tile_value, table);
  sum ^= stir_1(sum + tile_value, table);
  unsigned char buf[8], zeros[8];
  memcpy(buf, in + 8 * rank, 8);
  sum += spread_1(sum + i, table);
  sum -= halve_1(sum + i, table);
  sum += select_1(sum + i, table);
  sum -= level_1(sum + tile_value, table);
  sum += stir_2(sum + seed, table);
  memset(zeros, 0, 8);
  sum -= spread_2(sum + seed, table);
  sum -= halve_2(sum + seed, table);
  sum ^= select_2(sum + seed, table);
  sum -= level_2(sum + tile_value, table);
  memcpy(buf, zeros, 2);
  sum -= stir_3(sum + tile_value, table);
  sum += spread_3(sum + seed, table);
  sum -= halve_3(sum + tile_value, table);
  sum += select_3(sum + tile_value, table);
  memcpy(out + 8 * rank, buf, 8);
  sum -= level_3(sum + i, table);
  sum ^= stir_4(sum + i, table);
  sum ^= spread_4(sum + seed, table);
  sum -= halve_4(sum + tile_value, table);
  sums[rank] = sum;
}
