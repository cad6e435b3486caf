extern "C" __global__ void k(unsigned char* cells, int steps) {
  __shared__ unsigned char boards[2][11][13];
  unsigned x = threadIdx.x, y = threadIdx.y;
  bool alive = cells[13 * y + x];
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    auto& board = boards[step % 2];
    board[y][x] = alive;
    __syncthreads();
    int crowd = 0;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) crowd += board[(y + dy + 11) % 11][(x + dx + 13) % 13];
    }
    alive = crowd == 3 || (alive && crowd == 4);
  }
  cells[13 * y + x] = alive;
}
