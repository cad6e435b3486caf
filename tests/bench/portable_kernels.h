// Kernels of different kinds, in what CUDA and OpenCL have in common. Blocks have 256 threads.

KERNEL triad(GLOBAL float* out, GLOBAL const float* in) {
  const int count = BLOCKS(0) * BLOCK_SIZE(0);
  const int index = INDEX(0);
  if (index < count - 3) {
    out[index] = in[index] + 3 * in[count + index];
  }
}

KERNEL stencil(GLOBAL float* out, GLOBAL const float* in) {
  const int width = BLOCKS(0) * BLOCK_SIZE(0);
  const int height = BLOCKS(1) * BLOCK_SIZE(1);
  const int x = INDEX(0);
  const int y = INDEX(1);
  const int at = y * width + x;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
    out[at] = 0.6f * in[at] + 0.1f * (in[at - 1] + in[at + 1] + in[at - width] + in[at + width]);
  } else {
    out[at] = in[at];
  }
}

KERNEL transpose(GLOBAL float* out, GLOBAL const float* in) {
  SHARED float tile[16][17];
  const int size = BLOCKS(0) * 16;
  tile[THREAD(1)][THREAD(0)] = in[INDEX(1) * size + INDEX(0)];
  BARRIER();
  out[(BLOCK(0) * 16 + THREAD(1)) * size + BLOCK(1) * 16 + THREAD(0)] = tile[THREAD(0)][THREAD(1)];
}

// `in` holds both square matrices, which are as large as the grid.
KERNEL matrix_product(GLOBAL float* out, GLOBAL const float* in) {
  SHARED float left[16][16];
  SHARED float right[16][16];
  const int size = BLOCKS(0) * 16;
  const int x = THREAD(0);
  const int y = THREAD(1);
  const int column = BLOCK(0) * 16 + x;
  const int row = BLOCK(1) * 16 + y;
  float sum = 0;
  for (int tile = 0; tile < size; tile += 16) {
    left[y][x] = in[row * size + tile + x];
    right[y][x] = in[(size + tile + y) * size + column];
    BARRIER();
    for (int k = 0; k < 16; ++k) {
      sum += left[y][k] * right[k][x];
    }
    BARRIER();
  }
  out[row * size + column] = sum;
}

KERNEL reduction(GLOBAL float* out, GLOBAL const float* in) {
  SHARED float sums[256];
  const unsigned thread = THREAD(0);
  sums[thread] = in[INDEX(0)];
  BARRIER();
  for (unsigned distance = BLOCK_SIZE(0) / 2; distance > 0; distance /= 2) {
    if (thread < distance) {
      sums[thread] += sums[thread + distance];
    }
    BARRIER();
  }
  if (thread == 0) {
    out[BLOCK(0)] = sums[0];
  }
}

KERNEL scan(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  SHARED unsigned sums[256];
  const unsigned thread = THREAD(0);
  sums[thread] = in[INDEX(0)];
  BARRIER();
  for (unsigned distance = 1; distance < BLOCK_SIZE(0); distance *= 2) {
    const unsigned earlier = thread >= distance ? sums[thread - distance] : 0;
    BARRIER();
    sums[thread] += earlier;
    BARRIER();
  }
  out[INDEX(0)] = sums[thread];
}

KERNEL bitonic_sort(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  SHARED unsigned keys[256];
  const unsigned thread = THREAD(0);
  keys[thread] = in[INDEX(0)];
  BARRIER();
  for (unsigned size = 2; size <= BLOCK_SIZE(0); size *= 2) {
    for (unsigned distance = size / 2; distance > 0; distance /= 2) {
      const unsigned other = thread ^ distance;
      if (other > thread && (keys[thread] > keys[other]) == ((thread & size) == 0)) {
        const unsigned key = keys[thread];
        keys[thread] = keys[other];
        keys[other] = key;
      }
      BARRIER();
    }
  }
  out[INDEX(0)] = keys[thread];
}

KERNEL histogram(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  SHARED unsigned counts[256];
  counts[THREAD(0)] = 0;
  BARRIER();
  const unsigned word = in[INDEX(0)];
  for (int byte = 0; byte < 3; ++byte) {
    ATOMIC_ADD(&counts[word >> 8 * byte & 255], 1);
  }
  BARRIER();
  out[INDEX(0)] = counts[THREAD(0)];
}

// Each row has 8 to 23 entries, whose values also give their columns.
KERNEL sparse_product(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  const unsigned rows = BLOCKS(0) * BLOCK_SIZE(0);
  const unsigned row = INDEX(0);
  const unsigned first = rows + row * 24;
  unsigned sum = 0;
  for (unsigned entry = first; entry < first + 8 + in[row] % 16; ++entry) {
    sum += in[entry] * in[in[entry] & (rows - 1)];
  }
  out[row] = sum;
}

KERNEL collatz(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  unsigned steps = 0;
  for (unsigned x = in [INDEX(0)]; x > 1; ++steps) {
    x = x % 2 == 0 ? x / 2 : x * 3 + 1;
  }
  out[INDEX(0)] = steps;
}

KERNEL hash(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  unsigned a = in[INDEX(0)];
  unsigned b = 0x9e3779b9;
  unsigned c = INDEX(0);
  unsigned d = 0x7f4a7c15;
#pragma unroll
  for (int round = 0; round < 10; ++round) {
    a += b, d ^= a, d = d << 16 | d >> 16;
    c += d, b ^= c, b = b << 12 | b >> 20;
    a += b, d ^= a, d = d << 8 | d >> 24;
    c += d, b ^= c, b = b << 7 | b >> 25;
  }
  out[INDEX(0)] = a ^ b ^ c ^ d;
}

// `in` holds the three coordinates of each body.
KERNEL gravity(GLOBAL float* out, GLOBAL const float* in) {
  const int bodies = BLOCKS(0) * BLOCK_SIZE(0);
  const int own = INDEX(0) * 3;
  float potential = 0;
  for (int other = 0; other < bodies * 3; other += 3) {
    const float x = in[other] - in[own];
    const float y = in[other + 1] - in[own + 1];
    const float z = in[other + 2] - in[own + 2];
    potential += 1 / sqrt(x * x + y * y + z * z + 0.01f);
  }
  out[INDEX(0)] = potential;
}

KERNEL activation(GLOBAL float* out, GLOBAL const float* in) {
  const float x = in[INDEX(0)] * 8 - 4;
  out[INDEX(0)] = x * tanh(log(1 + exp(x))) + 2;
}
