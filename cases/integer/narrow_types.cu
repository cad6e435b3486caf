extern "C" __global__ void k(
    int* out, const signed char* as, const unsigned char* bs, const short* cs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  signed char a = as[i];
  unsigned char b = bs[i];
  short c = cs[i];
  out += 6 * i;
  out[0] = a * b;
  out[1] = (signed char)(a + b);
  out[2] = (unsigned char)(a - b) >> 1;
  out[3] = (short)(c * a) >> 3;
  out[4] = c < b;
  out[5] = (unsigned short)c / (b | 1);
}
