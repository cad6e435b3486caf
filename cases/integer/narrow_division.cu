extern "C" __global__ void k(int* out, const short* xs, const short* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  short x = xs[i];
  short y = ys[i];
  out += 11 * i;
  signed char a = x;
  signed char b = y;
  out[0] = y ? x / y : 0;
  out[1] = y ? x % y : 0;
  out[2] = b ? a / b : 0;
  out[3] = b ? (signed char)(a % b) : 0;
  out[4] = b ? (unsigned char)a / b : 0;
  out[5] = y ? (unsigned short)x % (unsigned short)y : 0;
  out[6] = x / 7;
  out[7] = (short)(x / -1);
  out[8] = (unsigned short)x / 11;
  out[9] = (unsigned char)a % 7;
  out[10] = a / -128;
}
