struct Fields { unsigned a : 3; int b : 7; bool c : 1; unsigned d : 12; int e : 9; };

extern "C" __global__ void k(int* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 8 * i;
  Fields fields{x & 7, (signed char)x >> 1, (x & 8) != 0, x >> 20, (int)y >> 23};
  out[0] = fields.a++;
  out[1] = --fields.d;
  out[2] = fields.b = y;
  out[3] = fields.e += (short)x;
  out[4] = fields.c ^= y & 1;
  out[5] = fields.d <<= 3;
  out[6] = fields.a - 8 < 0;
  out[7] = fields.a * fields.b + fields.c + fields.d - fields.e;
}
