// kernels.cu has the same kernels, line for line.

kernel void fma_chain(global float* out, global const float* in) {
  const unsigned index = get_global_id(0);
  float x = in[index];
#pragma unroll
  for (int step = 0; step < 50; ++step) {
    x = x * 0.99f + 0.25f;
  }
  out[index] = x;
}

kernel void collatz(global unsigned* out, global const unsigned* in) {
  const unsigned index = get_global_id(0);
  unsigned steps = 0;
  for (unsigned x = in[index]; x > 1; ++steps) {
    x = x % 2 == 0 ? x / 2 : x * 3 + 1;
  }
  out[index] = steps;
}

// `in` holds both square matrices, which are as large as the grid.
kernel void matrix_product(global float* out, global const float* in) {
  local float left[16][16];
  local float right[16][16];
  const int size = get_num_groups(0) * 16;
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_group_id(0) * 16 + x;
  const int row = get_group_id(1) * 16 + y;
  float sum = 0;
  for (int tile = 0; tile < size; tile += 16) {
    left[y][x] = in[row * size + tile + x];
    right[y][x] = in[(size + tile + y) * size + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) {
      sum += left[y][k] * right[k][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * size + column] = sum;
}
