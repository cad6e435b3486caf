struct Fields { unsigned short a : 2; short b : 2; unsigned short : 9; short c : 1, d : 2; };

extern "C" __global__ void k(unsigned char* out, const Fields* words) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out += 6 * i;
  const Fields& x = words[i];
  const Fields& y = words[i + 1];
  out[0] = x.a == 1 && x.b == -1;
  out[1] = x.a == y.a && x.b == y.b;
  out[2] = x.a != 0 || x.d != -2;
  out[3] = x.c == -1 && x.d >= 0;
  out[4] = x.b < y.d;
  out[5] = x.a == x.b;
}
