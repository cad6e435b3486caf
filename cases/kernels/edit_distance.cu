extern "C" __global__ void k(unsigned short* out, const unsigned char* first,
                             const unsigned char* second) {
  __shared__ unsigned short table[25][32];
  int row = threadIdx.x + 1;
  table[row][0] = row;
#pragma unroll 1
  for (int column = threadIdx.x; column < 32; column += 24) table[0][column] = column;
#pragma unroll 1
  for (int diagonal = 2; diagonal <= 24 + 31; ++diagonal) {
    __syncthreads();
    int column = diagonal - row;
    if (column >= 1 && column <= 31) {
      bool differ = first[24 * blockIdx.x + row - 1] != second[31 * blockIdx.x + column - 1];
      int gap = min(table[row - 1][column], table[row][column - 1]) + 1;
      table[row][column] = min(gap, table[row - 1][column - 1] + differ);
    }
  }
  out[24 * blockIdx.x + threadIdx.x] = table[row][31];
}
