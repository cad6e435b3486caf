extern "C" __global__ void k(
    int* out, const short* as, const unsigned short* bs, const signed char* cs,
    const unsigned char* ds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  short a = as[i];
  unsigned short b = bs[i];
  signed char c = cs[i];
  unsigned char d = ds[i];
  out += 7 * i;
  short e = a ^ b;
  signed char f = c ^ d;
  out[0] = a * c + e * f;
  out[1] = a * d + e * (unsigned char)c + 1000;
  out[2] = b * c + (unsigned short)a * f;
  out[3] = b * d + (unsigned short)e * (unsigned char)f;
  out[4] = a * f + b * d;
  out[5] = e * c + a * d;
  out[6] = e * d - b * f;
}
