extern "C" __global__ void k(
    int* out, const short* as, const short* bs, const unsigned char* cs, const signed char* ds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  short a = as[i];
  short b = bs[i];
  unsigned char c = cs[i];
  signed char d = ds[i];
  out += 11 * i;
  unsigned short p = a;
  unsigned short q = b;
  unsigned char e = a;
  signed char f = b;
  out[0] = a * 3 + b * 7;
  out[1] = a * 127 + b * -127;
  out[2] = a * 255 + b * 129;
  out[3] = a * 200 + b * -3;
  out[4] = a * 257 + b * 5;
  out[5] = p * -5 + q * 100;
  out[6] = p * 255 + q * 254;
  out[7] = c * 77 + e * 150 + (unsigned char)d * 29 + (unsigned char)f * 3;
  out[8] = d * -100 + f * 201 + (signed char)c * 3 + (signed char)e * 5;
  out[9] = c * 40000 + e * 3;
  out[10] = d * -30000 + f * 33000;
}
