extern "C" __global__ void k(unsigned char* out, const int* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  unsigned y = ys[i];
  out += 11 * i;
  int near = x - 128;
  signed char byte = x;
  out[0] = near >= -5 && near <= 9;
  out[1] = near < -100 || near > 100;
  out[2] = near == 4 || near == 5 || near == 6;
  out[3] = near != 8 && near != 12;
  out[4] = (near | 32) >= 'a' && (near | 32) <= 'z';
  out[5] = (unsigned char)(byte + 100) < 150;
  out[6] = (signed char)(byte + 100) > 20;
  out[7] = (byte & 0x70) == 0x20 || (byte & 0x70) == 0x30;
  out[8] = y + 0x80000000u < 0x8000ffffu;
  out[9] = (int)y >= 0 && (int)y < near;
  out[10] = (int)y == (short)y;
}
