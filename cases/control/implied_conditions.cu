extern "C" __global__ void k(unsigned* out, const int* values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = values[threadIdx.x];
  int y = values[blockIdx.x];
  unsigned path = 0;
  if (x < y) {
    path |= 1;
    if ((unsigned)x < (unsigned)y) path |= 2;
    if (x + 1 < y) path |= 4;
  }
  if ((unsigned)x > 31) {
    if (x > 31) path |= 8;
    if ((x & 31) == 0) path |= 16;
  } else if ((unsigned)y <= (unsigned)x) {
    path |= y < 31 ? 32 : 64;
  }
  if ((short)x == (short)y) path |= x == y ? 128 : 256;
  if (x >= 0 && y < 0) path |= (unsigned)x - y > 0x7fffffffu ? 512 : 1024;
  out[i] = path;
}
