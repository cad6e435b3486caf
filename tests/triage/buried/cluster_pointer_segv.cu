// The statements of faults/cluster_pointer_segv, among code that all goes into `sums`.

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
  unsigned state = x ^ 0xdcf4bb99u;
  for (int round = 0; round < 3; ++round) {
    state = rotate(state, 4) + table[(state >> 4) & 63];
    state ^= state >> 8;
  }
  state *= 0xd5e34125u;
  return state + 0xf4bea973u;
}

__device__ unsigned spread_0(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 14) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0xcf1822ffu) {
    return high ^ 0x2b491045u;
  }
  return low + window[x & 3];
}

__device__ unsigned halve_0(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 3597);
  unsigned steps = 0;
  while (range.length > 1 && steps < 7) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0x4067c359u + steps + 0xab73738fu;
}

__device__ unsigned select_0(unsigned x, const unsigned* table) {
  unsigned result = halve_0(x + 6, table);
  switch (x % 4) {
    case 0:
      result += __popc(x) * 12;
      break;
    case 1:
      result ^= __brev(table[(x >> 3) & 63]);
      break;
    default:
      result = result * 0x94c9c951u + __clz(x | 1);
  }
  return result;
}

__device__ unsigned level_0(unsigned x, const unsigned* table) {
  unsigned long long wide = x;
  wide = wide * 0x288bc781u + table[55];
  unsigned upper = (unsigned)(wide >> 32);
  unsigned lower = (unsigned)wide;
  float scale = (float)(lower & 1023) * 0.25f;
  int level = clamped<int>((int)scale - 13, 0, 150);
  return (upper > lower ? upper - lower : lower - upper) + level + 0xae662675u;
}

__device__ unsigned stir_1(unsigned x, const unsigned* table) {
  unsigned state = x ^ 0xb91751dbu;
  for (int round = 0; round < 5; ++round) {
    state = rotate(state, 11) + table[(state >> 17) & 63];
    state ^= state >> 10;
  }
  state *= 0x80877b6fu;
  return state + 0xcdbd47d3u;
}

__device__ unsigned spread_1(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 17) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0x09325627u) {
    return high ^ 0x44ab6ccfu;
  }
  return low + window[x & 3];
}

__device__ unsigned halve_1(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 1591);
  unsigned steps = 0;
  while (range.length > 1 && steps < 10) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0xee8d7ee9u + steps + spread_1(x + 3, table);
}

__device__ unsigned select_1(unsigned x, const unsigned* table) {
  unsigned result = 0x5186ee33u;
  switch (x % 4) {
    case 0:
      result += __popc(x) * 17;
      break;
    case 1:
      result ^= __brev(table[(x >> 9) & 63]);
      break;
    default:
      result = result * 0x6c71c4a7u + __clz(x | 1);
  }
  return result;
}

__device__ unsigned level_1(unsigned x, const unsigned* table) {
  unsigned long long wide = x;
  wide = wide * 0xe2520e33u + table[21];
  unsigned upper = (unsigned)(wide >> 32);
  unsigned lower = (unsigned)wide;
  float scale = (float)(lower & 1023) * 0.25f;
  int level = clamped<int>((int)scale - 11, 0, 95);
  return (upper > lower ? upper - lower : lower - upper) + level + 0xe44c5055u;
}

__device__ unsigned stir_2(unsigned x, const unsigned* table) {
  unsigned state = x ^ 0x3b08c6e3u;
  for (int round = 0; round < 3; ++round) {
    state = rotate(state, 5) + table[(state >> 8) & 63];
    state ^= state >> 5;
  }
  state *= 0x22fe99a3u;
  return state + 0x3c729579u;
}

__device__ unsigned spread_2(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 8) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0xffa9b9f1u) {
    return high ^ select_1(x + 11, table);
  }
  return low + window[x & 3];
}

__device__ unsigned halve_2(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 2862);
  unsigned steps = 0;
  while (range.length > 1 && steps < 11) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0x2e8d4b8bu + steps + 0x83844b41u;
}

__device__ unsigned select_2(unsigned x, const unsigned* table) {
  unsigned result = 0xfec3f6b3u;
  switch (x % 4) {
    case 0:
      result += __popc(x) * 17;
      break;
    case 1:
      result ^= __brev(table[(x >> 10) & 63]);
      break;
    default:
      result = result * 0xcbf87545u + __clz(x | 1);
  }
  return result;
}

__device__ unsigned level_2(unsigned x, const unsigned* table) {
  unsigned long long wide = x;
  wide = wide * 0xbc01bfcfu + table[46];
  unsigned upper = (unsigned)(wide >> 32);
  unsigned lower = (unsigned)wide;
  float scale = (float)(lower & 1023) * 0.25f;
  int level = clamped<int>((int)scale - 15, 0, 140);
  return (upper > lower ? upper - lower : lower - upper) + level + 0x6a27e0dfu;
}

__device__ unsigned stir_3(unsigned x, const unsigned* table) {
  unsigned state = x ^ 0xf63f23d1u;
  for (int round = 0; round < 6; ++round) {
    state = rotate(state, 5) + table[(state >> 15) & 63];
    state ^= state >> 9;
  }
  state *= 0xb714210du;
  return state + stir_1(x + 16, table);
}

__device__ unsigned spread_3(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 10) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0xa7a83ee1u) {
    return high ^ 0xbd143fa9u;
  }
  return low + window[x & 3];
}

__device__ unsigned halve_3(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 1123);
  unsigned steps = 0;
  while (range.length > 1 && steps < 10) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0x47733e85u + steps + 0x87c56473u;
}

__device__ unsigned select_3(unsigned x, const unsigned* table) {
  unsigned result = 0xecc1cb63u;
  switch (x % 4) {
    case 0:
      result += __popc(x) * 10;
      break;
    case 1:
      result ^= __brev(table[(x >> 11) & 63]);
      break;
    default:
      result = result * 0x83f0be4fu + __clz(x | 1);
  }
  return result;
}

__device__ unsigned level_3(unsigned x, const unsigned* table) {
  unsigned long long wide = x;
  wide = wide * 0xe202849du + table[58];
  unsigned upper = (unsigned)(wide >> 32);
  unsigned lower = (unsigned)wide;
  float scale = (float)(lower & 1023) * 0.25f;
  int level = clamped<int>((int)scale - 17, 0, 168);
  return (upper > lower ? upper - lower : lower - upper) + level + spread_2(x + 13, table);
}

__device__ unsigned stir_4(unsigned x, const unsigned* table) {
  unsigned state = x ^ 0x91551e83u;
  for (int round = 0; round < 6; ++round) {
    state = rotate(state, 10) + table[(state >> 13) & 63];
    state ^= state >> 6;
  }
  state *= 0xf0caeef1u;
  return state + 0x59cc60b1u;
}

__device__ unsigned spread_4(unsigned x, const unsigned* table) {
  unsigned window[4];
  for (int j = 0; j < 4; ++j) {
    window[j] = table[(x + j * 16) & 63];
  }
  unsigned low = min(min(window[0], window[1]), min(window[2], window[3]));
  unsigned high = max(max(window[0], window[1]), max(window[2], window[3]));
  if (high - low > 0xb3172063u) {
    return high ^ 0x531d6461u;
  }
  return low + window[x & 3];
}

__device__ unsigned halve_4(unsigned x, const unsigned* table) {
  Range range = {x & 0xffff, (x >> 16) | 1};
  range = widen(range, table[x & 63] & 780);
  unsigned steps = 0;
  while (range.length > 1 && steps < 17) {
    range.start += range.length & 1;
    range.length /= 2;
    ++steps;
  }
  return range.start * 0xe86ec9c7u + steps + 0xd5c44a4fu;
}

extern "C" __global__ void k(unsigned* sums, int* out, const unsigned* table, unsigned seed) {
  __shared__ unsigned staged[64];
  const unsigned i = threadIdx.x;
  const unsigned rank = blockIdx.x * blockDim.x + i;
  staged[i] = table[i] ^ seed;
  __syncthreads();
  const unsigned tile_value = staged[(i + 1) % blockDim.x];
  unsigned sum = rank;
  sum -= stir_0(sum + seed, table);
  sum ^= spread_0(sum + seed, table);
  sum ^= halve_0(sum + tile_value, table);
  sum -= select_0(sum + tile_value, table);
  sum -= level_0(sum + tile_value, table);
  sum -= stir_1(sum + tile_value, table);
  __shared__ int tile[32];
  int* p = tile;
  sum -= spread_1(sum + seed, table);
  sum ^= halve_1(sum + tile_value, table);
  sum += select_1(sum + seed, table);
  sum -= level_1(sum + seed, table);
  sum -= stir_2(sum + tile_value, table);
  if (*out) {
    p = (int*)__cluster_map_shared_rank(tile, 1);
    sum += spread_2(sum + seed, table);
    *p = 1;
  }
  sum -= halve_2(sum + i, table);
  sum += select_2(sum + tile_value, table);
  sum += level_2(sum + i, table);
  sum -= stir_3(sum + tile_value, table);
  sum += spread_3(sum + seed, table);
  __syncthreads();
  sum -= halve_3(sum + i, table);
  sum -= select_3(sum + i, table);
  sum -= level_3(sum + i, table);
  *out = p[threadIdx.x];
  sum ^= stir_4(sum + i, table);
  sum += spread_4(sum + i, table);
  sum ^= halve_4(sum + tile_value, table);
  sums[rank] = sum;
}
