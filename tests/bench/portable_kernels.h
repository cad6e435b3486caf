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

// A grid of a fixed size strides over four times as many elements.
KERNEL strided_loop(GLOBAL float* out, GLOBAL const float* in) {
  const size_t threads = BLOCKS(0) * BLOCK_SIZE(0);
  float sum = 0;
  for (size_t index = INDEX(0); index < 4 * threads; index += threads) {
    sum = fmax(sum, in[index]);
  }
  out[INDEX(0)] = sum;
}

KERNEL naive_product(GLOBAL float* out, GLOBAL const float* in) {
  const int size = BLOCKS(0) * 16;
  const int at = INDEX(1) * size + INDEX(0);
  out[at] = 0;
  for (int k = 0; k < size; ++k) {
    out[at] += in[INDEX(1) * size + k] * in[(size + k) * size + INDEX(0)];
  }
}

// Each thread normalises a row of 32.
KERNEL row_norm(GLOBAL float* out, GLOBAL const float* in) {
  GLOBAL const float* row = in + INDEX(0) * 32;
  float mean = 0;
  for (int column = 0; column < 32; ++column) {
    mean += row[column] / 32;
  }
  float variance = 0;
  for (int column = 0; column < 32; ++column) {
    variance += (row[column] - mean) * (row[column] - mean);
  }
  out[INDEX(0)] = 4 + (row[0] - mean) / sqrt(variance + 1e-5f);
}

KERNEL clamped_blur(GLOBAL float* out, GLOBAL const float* in) {
  const int size = BLOCKS(0) * 16;
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const int x = min(max((int)INDEX(0) + dx, 0), size - 1);
      const int y = min(max((int)INDEX(1) + dy, 0), size - 1);
      sum += in[y * size + x];
    }
  }
  out[INDEX(1) * size + INDEX(0)] = sum / 9;
}

KERNEL grey_levels(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  GLOBAL const unsigned char* pixel = (GLOBAL const unsigned char*)in + INDEX(0) * 3;
  out[INDEX(0)] = (pixel[0] * 77 + pixel[1] * 150 + pixel[2] * 29) / 256;
}

// Swaps two axes of a tensor whose extents are known only at run time.
KERNEL permute(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  const int depth = BLOCK_SIZE(0) / 4;
  const int heads = BLOCK_SIZE(0) / 32;
  const int rows = BLOCKS(0) * BLOCK_SIZE(0) / depth / heads;
  const int index = INDEX(0);
  const int head = index / (rows * depth);
  const int row = index % (rows * depth) / depth;
  out[index] = in[(row * heads + head) * depth + index % depth];
}

KERNEL mandelbrot(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  const int size = BLOCKS(0) * 16;
  const int real = ((int)INDEX(0) * 3 - size * 2) * 4096 / size;
  const int imaginary = ((int)INDEX(1) * 2 - size) * 4096 / size;
  int x = 0;
  int y = 0;
  unsigned steps = 0;
  for (; steps < 64 && x * x + y * y < 4 << 24; ++steps) {
    const int next = ((x * x - y * y) >> 12) + real;
    y = (x * y >> 11) + imaginary;
    x = next;
  }
  out[INDEX(1) * size + INDEX(0)] = steps;
}

KERNEL polynomial(GLOBAL float* out, GLOBAL const float* in) {
  const double x = in[INDEX(0)];
  double sum = 1;
  for (int term = 12; term > 0; --term) {
    sum = 1 + sum * x * (1.0 / term);
  }
  out[INDEX(0)] = (float)sum;
}

KERNEL wide_hash(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  unsigned long state = in[INDEX(0)];
  for (int round = 0; round < 4; ++round) {
    state = (state ^ state >> 29) * 0x9e3779b97f4a7c15 + round;
  }
  out[INDEX(0)] = (unsigned)(state >> 32);
}

KERNEL median(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  unsigned sorted[9];
  for (int count = 0; count < BLOCK_SIZE(0) / 28; ++count) {
    const unsigned value = in[INDEX(0) + count];
    int place = count;
    for (; place > 0 && sorted[place - 1] > value; --place) {
      sorted[place] = sorted[place - 1];
    }
    sorted[place] = value;
  }
  out[INDEX(0)] = sorted[4];
}

KERNEL binary_search(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  const unsigned wanted = in[INDEX(0)];
  unsigned low = 0;
  for (unsigned high = 4096; low < high;) {
    const unsigned middle = (low + high) / 2;
    if (in[middle] < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[INDEX(0)] = low;
}

KERNEL vector_sum(GLOBAL float* out, GLOBAL const float* in) {
  const float4 parts = ((GLOBAL const float4*)in)[INDEX(0)];
  out[INDEX(0)] = parts.x + parts.y + parts.z + parts.w;
}

// The rest do the work of kernels that `capture` finds in llm.c and in NVIDIA's cuda-samples.

// `in` holds the weights, their gradients and their two moments.
KERNEL adam_step(GLOBAL float* out, GLOBAL const float* in) {
  const size_t count = BLOCKS(0) * BLOCK_SIZE(0);
  const size_t index = INDEX(0);
  const float gradient = in[count + index];
  const float mean = (0.9f * in[2 * count + index] + 0.1f * gradient) / 0.41f;
  const float square = (0.999f * in[3 * count + index] + 0.001f * gradient * gradient) / 0.005f;
  out[index] = 2 + in[index] - 1e-3f * (mean / (sqrt(square) + 1e-8f) + 0.01f * in[index]);
}

// Adds the rows of a token and of its position. `in` holds the tokens, then both tables.
KERNEL embedding(GLOBAL unsigned* out, GLOBAL const unsigned* in) {
  const int channels = BLOCK_SIZE(0) * 3;
  const int position = (int)INDEX(0) / channels;
  const int channel = (int)INDEX(0) % channels;
  const int token = in[position] % 128;
  out[INDEX(0)] = in[token * channels + channel] + in[(128 + position % 64) * channels + channel];
}

KERNEL option_price(GLOBAL float* out, GLOBAL const float* in) {
  const int count = BLOCKS(0) * BLOCK_SIZE(0);
  const float ratio = 1 + in[INDEX(0)];
  const float years = 1 + 4 * in[count + INDEX(0)];
  const float spread = 0.3f * sqrt(years);
  const float upper = (log(ratio) + 0.065f * years) / spread;
  out[INDEX(0)] = ratio * erfc(-0.70710678f * upper) -
                  exp(-0.02f * years) * erfc(0.70710678f * (spread - upper));
}

KERNEL convolution(GLOBAL float* out, GLOBAL const float* in) {
  SHARED float window[256 + 16];
  window[THREAD(0)] = in[INDEX(0)];
  if (THREAD(0) < 16) {
    window[256 + THREAD(0)] = in[INDEX(0) + 256];
  }
  BARRIER();
  float sum = 0;
  for (int tap = 0; tap <= 16; ++tap) {
    sum += in[tap] * window[THREAD(0) + tap];
  }
  out[INDEX(0)] = sum;
}

KERNEL column_sums(GLOBAL float* out, GLOBAL const float* in) {
  const size_t columns = BLOCKS(0) * BLOCK_SIZE(0);
  double sum = 0;
  for (size_t row = 0; row < BLOCK_SIZE(0) / 8; ++row) {
    sum += in[row * columns + INDEX(0)];
  }
  out[INDEX(0)] = (float)sum;
}
